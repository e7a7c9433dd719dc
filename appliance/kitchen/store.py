"""The kitchen on disk: one SQLite row for each record."""

import functools
import sqlite3
from pathlib import Path

from pydantic import TypeAdapter

from appliance.kitchen.state import Kitchen, Record

VERSION = 1


@functools.cache
def _codec(kind: str) -> TypeAdapter[Record]:
    return TypeAdapter(Record.kinds[kind])


class Store:
    def __init__(self, path: Path | None) -> None:
        """With no path, nothing outlasts the process."""
        self._database = sqlite3.connect(path or ":memory:", check_same_thread=False)
        self._database.execute("PRAGMA synchronous = FULL")
        if self._database.execute("PRAGMA user_version").fetchone() == (0,):
            self._database.executescript(
                f"""BEGIN;
                CREATE TABLE records (kind TEXT, id INTEGER, body TEXT, PRIMARY KEY (kind, id));
                PRAGMA user_version = {VERSION};
                COMMIT;"""
            )
        rows = self._database.execute("SELECT kind, body FROM records")
        self.saved = Kitchen().put(
            *(_codec(kind).validate_json(body) for kind, body in rows if kind in Record.kinds)
        )

    def save(self, kitchen: Kitchen) -> None:
        with self._database:
            for kind, number in self.saved.differences(kitchen):
                if record := kitchen.records.get((kind, number)):
                    row = kind, number, _codec(kind).dump_json(record).decode()
                    self._database.execute("REPLACE INTO records VALUES (?, ?, ?)", row)
                else:
                    sql = "DELETE FROM records WHERE kind = ? AND id = ?"
                    self._database.execute(sql, (kind, number))
        self.saved = kitchen
