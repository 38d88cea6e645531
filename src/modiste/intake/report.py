"""What an import did."""

from dataclasses import dataclass, field

from modiste.store.changes import Changes
from modiste.tables import SCHEMAS

EXAMPLES_SHOWN = 3


@dataclass
class ImportReport:
    """`changes` counts each of items, stock, vectors, outfits, turns, events, photos and settings."""

    dry_run: bool = False
    formats: dict[str, str] = field(default_factory=dict)  # what each file was read as
    changes: dict[str, Changes] = field(
        default_factory=lambda: dict.fromkeys((*SCHEMAS, "photos", "settings"), Changes())
    )
    unknown_item_events: int = 0  # kept, for when the item arrives
    bad_rows: int = 0
    photos_to_fetch: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def changed(self) -> bool:
        return any(self.changes.values())

    def note_examples(self, problem: str, examples: list[str], cure: str = "") -> None:
        if examples:
            more = ", ..." if len(examples) > EXAMPLES_SHOWN else ""
            self.notes.append(
                f"{problem}: {len(examples):,} ({', '.join(examples[:EXAMPLES_SHOWN])}{more}). {cure}".strip()
            )
