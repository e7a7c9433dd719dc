"""The kitchen: a set of frozen records, which skills read and their actions replace."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar


@dataclass(frozen=True)
class Record:
    """Subclass as `class Timer(Record, kind="timer")` and it is stored, restored and undone.

    The kind and the field names are the stored format: a new field needs a default.
    """

    kinds: ClassVar[dict[str, type["Record"]]] = {}
    kind: ClassVar[str]

    id: int = field(default=0, kw_only=True)  # Leave it at 0 for a kind that has one record.

    def __init_subclass__(cls, kind: str) -> None:
        cls.kind = kind
        Record.kinds[kind] = cls

    @property
    def key(self) -> "Key":
        return self.kind, self.id


Key = tuple[str, int]
R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Kitchen:
    records: Mapping[Key, Record] = field(default_factory=dict)

    def all(self, kind: type[R]) -> list[R]:
        """Oldest first."""
        found = (record for record in self.records.values() if isinstance(record, kind))
        return sorted(found, key=lambda record: record.id)

    def the(self, kind: type[R]) -> R:
        """The one record of its kind, or its default."""
        return next(iter(self.all(kind)), None) or kind()

    def new_id(self) -> int:
        return 1 + max((number for _, number in self.records), default=0)

    def put(self, *records: Record) -> "Kitchen":
        return Kitchen({**self.records, **{record.key: record for record in records}})

    def drop(self, *records: Record) -> "Kitchen":
        gone = {record.key for record in records}
        return Kitchen({key: record for key, record in self.records.items() if key not in gone})

    def differences(self, other: "Kitchen") -> set[Key]:
        keys = self.records.keys() | other.records.keys()
        return {key for key in keys if self.records.get(key) != other.records.get(key)}

    def reverting(self, before: "Kitchen", after: "Kitchen") -> "Kitchen":
        """Take back the step from `before` to `after`, sparing whatever has changed again since."""
        keys = before.differences(after) - self.differences(after)
        without = self.drop(*(after.records[key] for key in keys if key in after.records))
        return without.put(*(before.records[key] for key in keys if key in before.records))
