"""The kitchen on disk: one SQLite row for each record.

Nothing that cannot be read is ever destroyed. A damaged file is renamed, a row that makes no sense
stays where it is, and a file from a newer release is not written to at all.
"""

import contextlib
import functools
import itertools
import logging
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from appliance.kitchen.state import Key, Kitchen, Record
from appliance.trouble import Trouble

log = logging.getLogger(__name__)

FILE = "kitchen.sqlite"
VERSION = 1
LOCK_WAIT_S = 0.5
_SCHEMA = (
    "CREATE TABLE records (kind TEXT, id INTEGER, body TEXT, crc INTEGER, PRIMARY KEY (kind, id))",
    "CREATE TABLE unreadable (kind TEXT, id INTEGER, body TEXT, crc INTEGER)",
    f"PRAGMA user_version = {VERSION}",
)
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "the disk is read-only",
    sqlite3.SQLITE_CANTOPEN: "the disk is read-only, or closed to me",
    sqlite3.SQLITE_BUSY: "another program is holding my file",
}
# The statements are fixed, so a plain error means that the tables are not what they should be.
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR


class _Damaged(Trouble):
    pass


@functools.cache
def _codec(kind: str) -> TypeAdapter[Record]:
    return TypeAdapter(Record.kinds[kind])


class Store:
    """Raises `Trouble` with a cause that reads well after "because"."""

    def __init__(self, path: Path | None, *, repair: bool = True) -> None:
        """With no path, nothing outlasts the process. Opening writes nothing to a sound file."""
        self.saved = Kitchen()
        self.damaged = False  # Something that had been saved could not be read.
        self.refusal: str | None = None  # Why the file must be left alone.
        self._path = path
        self._unreadable: set[Key] = set()
        if not path:
            return
        try:
            self._load(path)
        except _Damaged as damage:
            self.damaged = True
            if not repair:
                self.refusal = str(damage)
                return
            with contextlib.suppress(Trouble):  # The next change will try again, and report it.
                self._start_afresh(path, self.saved)
        except Trouble as trouble:
            self.refusal = str(trouble)  # A write might land on rows that were never read.

    def save(self, kitchen: Kitchen) -> None:
        """All of it or none, and past the operating system's cache on return."""
        if self.refusal:
            raise Trouble(self.refusal)
        if self._path:
            try:
                self._write(self._path, kitchen)
            except _Damaged:
                self._start_afresh(self._path, kitchen)
        self.saved = kitchen

    def _load(self, path: Path) -> None:
        if not path.exists():
            return
        with _opened(path) as database:
            if _version(database) == 0:
                return
            # Row by row, so that whatever comes before the damage is rescued.
            for row in database.execute("SELECT kind, id, CAST(body AS BLOB), crc FROM records"):
                self._take(*row)
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise _Damaged("my file is damaged")

    def _take(self, kind: str, number: int, body: bytes | None, crc: int | None) -> None:
        if kind not in Record.kinds:
            return  # Another release's, and no change of ours can touch it.
        # SQLite checks only its own structure, and one flipped bit can make minute 30 minute 70.
        if body and crc in (None, zlib.crc32(body)):
            with contextlib.suppress(ValidationError):
                if (record := _codec(kind).validate_json(body)).id == number:
                    self.saved = self.saved.put(record)
                    return
        log.warning("The saved %s number %s cannot be read. It is left as it is.", kind, number)
        self._unreadable.add((kind, number))

    def _write(self, path: Path, kitchen: Kitchen) -> None:
        with _opened(path) as database, database:
            database.execute("BEGIN IMMEDIATE")
            changed = self.saved.differences(kitchen)
            if _version(database) == 0:
                changed = set(kitchen.records)
                for statement in _SCHEMA:
                    database.execute(statement)
            for key in changed & self._unreadable:
                sql = "INSERT INTO unreadable SELECT * FROM records WHERE kind = ? AND id = ?"
                database.execute(sql, key)
            for key in changed:
                if record := kitchen.records.get(key):
                    body = _codec(record.kind).dump_json(record)
                    row = *key, body.decode(), zlib.crc32(body)
                    database.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", row)
                else:
                    database.execute("DELETE FROM records WHERE kind = ? AND id = ?", key)
        self._unreadable -= changed
        self.saved = kitchen

    def _start_afresh(self, path: Path, kitchen: Kitchen) -> None:
        names = (path.with_name(f"{path.name}.damaged-{n}") for n in itertools.count(1))
        aside = next(name for name in names if not name.exists())
        try:
            with contextlib.suppress(FileNotFoundError):
                Path(f"{path}-journal").rename(f"{aside}-journal")
            path.rename(aside)
        except OSError:
            raise Trouble("my file is damaged, and the disk will not let me move it") from None
        log.error("%s was damaged. It is now %s.", path, aside.name)
        self._write(path, kitchen)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Afresh each time, so that a disk that has been mended needs no restart."""
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=LOCK_WAIT_S)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            # A commit is the journal's deletion, and only EXTRA waits for that to reach the card.
            database.execute("PRAGMA synchronous = EXTRA")
            yield database
    except UnicodeDecodeError as error:  # SQLite's complaint quoted the damage.
        raise _Damaged("my file is damaged") from error
    except sqlite3.DatabaseError as error:
        code = error.sqlite_errorcode & 0xFF
        if code in _DAMAGE:
            raise _Damaged("my file is damaged") from error
        raise Trouble(_CAUSES.get(code, "the disk is failing")) from error


def _version(database: sqlite3.Connection) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise Trouble("my file was written by a newer release")
    return version
