"""What an evaluation can be told."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from modiste.checked import Checked
from modiste.requests import OneOrMore
from modiste.settings import ModelName
from modiste.splits import SplitName


class SplitOptions(Checked):
    split: SplitName = "time"
    holdout: float = Field(0.1, gt=0, le=0.5)  # the share of the events that a time cut holds out
    cut: datetime | None = None  # UTC if it has no zone
    shoppers: int = Field(5_000, ge=1)  # the most to ask
    settings: dict[str, Any] = {}  # for this run only


class EvaluationOptions(SplitOptions):
    models: Annotated[list[ModelName], OneOrMore] = []  # the shop's own and a few baselines by default
    only: Literal["recommendations", "outfits"] | None = None


class TuningOptions(SplitOptions):
    metric: Literal["ndcg@10", "hit@10", "auc"] = "ndcg@10"
    trials: int = Field(20, ge=1)
    together: int = Field(5, ge=1)  # trials that are proposed at once, and so can run side by side
    seconds: float | None = Field(None, gt=0)  # no trial starts after this long
    keep: bool = True
