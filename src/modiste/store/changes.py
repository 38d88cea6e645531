"""What a write did to one table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Changes:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0

    def __add__(self, other: "Changes") -> "Changes":
        return Changes(
            self.added + other.added,
            self.changed + other.changed,
            self.unchanged + other.unchanged,
            self.removed + other.removed,
        )

    def __bool__(self) -> bool:
        return bool(self.added or self.changed or self.removed)
