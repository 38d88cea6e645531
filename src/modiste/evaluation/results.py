"""What an evaluation found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from modiste.metrics import Estimate


@dataclass(frozen=True)
class Result:
    name: str
    figures: dict[str, Estimate | None]  # None where the data has nothing to measure one on
    auc_by_epoch: list[float] = field(default_factory=list)  # on the model's own validation events

    def __getitem__(self, metric: str) -> Estimate | None:
        return self.figures[metric]


@dataclass
class Evaluation:
    shop: str
    facts: dict[str, Any] = field(default_factory=dict)  # how the data was divided
    models: list[Result] = field(default_factory=list)
    outfit_models: list[Result] = field(default_factory=list)
    verdict: str | None = None
    notes: list[str] = field(default_factory=list)

    def write_html(self, path: str | Path) -> None:
        """One file with the tables and plots, which needs nothing else to show."""
        from modiste.evaluation.report import write_report

        write_report(self, Path(path))


def readable_rows(results: Sequence[Result]) -> list[dict[str, str]]:
    """A row for each result, and a column for each figure that one of them has."""
    metrics = [metric for metric in (results[0].figures if results else ()) if any(r[metric] for r in results)]
    return [{"model": r.name} | {metric: _written(metric, r[metric]) for metric in metrics} for r in results]


def flat_rows(results: Sequence[Result]) -> list[dict[str, Any]]:
    """A row for each figure, for a spreadsheet or a data frame."""
    return [
        {"model": result.name, "metric": metric, "value": figure.value, "low": figure.low, "high": figure.high}
        for result in results
        for metric, figure in result.figures.items()
        if figure is not None
    ]


def _written(metric: str, figure: Estimate | None) -> str:
    return "" if figure is None else format(figure, ".1f" if metric in ("train s", "list ms") else ".3f")
