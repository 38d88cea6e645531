"""What a training did."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class TrainingReport:
    model: str
    items: int
    shoppers: int
    events: int
    outfits: int
    photos: int
    photo_encoder: str | None
    settings: dict[str, Any]
    outfits_learnt_from: str | None = None
    words_learnt: int = 0  # from conversations
    validation_auc: list[float] = field(default_factory=list)  # after each epoch
    notes: list[str] = field(default_factory=list)  # what was left out, and what it would need
    kept: list[str] = field(default_factory=list)  # the parts that the last training had made from the same data
    seconds: float = 0.0
    version: int | None = None  # once it is stored
