"""An evaluation as one web page."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from jinja2 import Environment
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from modiste.errors import BadFileError
from modiste.evaluation.results import Evaluation, Result, readable_rows

_PANELS_A_ROW = 4
_WIDTH = 12  # inches


def write_report(evaluation: Evaluation, path: Path) -> None:
    template = Environment(autoescape=True).from_string((files(__package__) / "report.html").read_text("utf-8"))
    sections = [
        {"title": title, "rows": readable_rows(results), "bars": _bars(results), "curves": _curves(results)}
        for title, results in (("Recommendations", evaluation.models), ("Outfits", evaluation.outfit_models))
        if results
    ]
    try:
        path.write_text(template.render(evaluation=evaluation, sections=sections), "utf-8")
    except OSError as error:
        raise BadFileError(path, f"cannot be written ({error.strerror}). Choose another place.") from None


def _bars(results: Sequence[Result]) -> str:
    """A panel for each figure that has an interval."""
    metrics = [
        metric
        for metric in results[0].figures
        if any((figure := result[metric]) and figure.low is not None for result in results)
    ]
    rows = -(-len(metrics) // _PANELS_A_ROW)
    picture = Figure(figsize=(_WIDTH, rows * (0.9 + 0.32 * len(results))), layout="constrained")
    for number, metric in enumerate(metrics):
        axes = picture.add_subplot(rows, min(len(metrics), _PANELS_A_ROW), number + 1)
        for place, result in enumerate(results):
            if figure := result[metric]:
                axes.barh(place, figure.value, 0.66, color=f"C{place}", alpha=0.8)
                axes.plot(
                    np.array([figure.low, figure.high], float), [place, place], color="black", marker="|", linewidth=1
                )
        axes.set_yticks(range(len(results)), [result.name for result in results])
        axes.tick_params(left=False, labelleft=number % _PANELS_A_ROW == 0)
        axes.set(title=metric, ylim=(len(results) - 0.5, -0.5))
        axes.xaxis.set_major_locator(MaxNLocator(4))
        _tidy(axes)
    return _address_of(picture)


def _curves(results: Sequence[Result]) -> str | None:
    if not any(result.auc_by_epoch for result in results):
        return None
    picture = Figure(figsize=(_WIDTH, 3.6), layout="constrained")
    axes = picture.add_subplot(xlabel="epoch", ylabel="validation AUC")
    for place, result in enumerate(results):
        if curve := result.auc_by_epoch:
            axes.plot(range(1, len(curve) + 1), curve, color=f"C{place}", marker=".", label=result.name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    picture.legend(loc="outside right upper", frameon=False)
    _tidy(axes)
    return _address_of(picture)


def _tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)


def _address_of(picture: Figure) -> str:
    drawn = io.BytesIO()
    picture.savefig(drawn, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"
