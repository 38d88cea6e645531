"""Arguments that several commands share. Nothing slow is imported until a command runs."""

import functools
import gc
import inspect
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from modiste.errors import BadValueError

if TYPE_CHECKING:
    from modiste.shop import Shop

Format = Literal["table", "json", "csv"]

ShopFolder = Annotated[Path, typer.Argument(metavar="SHOP", help="The shop's folder.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
Count = Annotated[int, typer.Option("-k", "--k", help="How many to show.")]
User = Annotated[str | None, typer.Option(help="A shopper's id or email.")]
Ray = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Spread the work over this Ray cluster.")]
SettingsOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting for this run. See: modiste settings")
]


def open_shop(folder: Path) -> "Shop":
    # The imports make half a million objects that are never garbage. Searching them is a quarter of a command's time.
    gc.disable()
    from modiste.shop import Shop

    gc.freeze()
    gc.enable()
    return Shop(folder)


def chatter_aside() -> AbstractContextManager[Any]:
    """Ray prints its news, such as a worker's death, where the command's result goes."""
    return redirect_stdout(sys.stderr)


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    if bad := next((pair for pair in given or () if "=" not in pair), None):
        raise BadValueError(option, f"{bad!r} must have the form NAME=VALUE.")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in given or ())}


def _filters(
    audience: Annotated[str | None, typer.Option(help="For women, men, children or anyone.")] = None,
    size: Annotated[list[str] | None, typer.Option(help="In stock in this size: M, or top=M for one slot.")] = None,
    min_price: Annotated[float | None, typer.Option(help="The lowest price of an item.")] = None,
    max_price: Annotated[float | None, typer.Option(help="The highest price of an item.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(help="Never this item.")] = None,
) -> dict[str, Any]:
    by_slot: dict[str, list[str]] = {}
    for where, _, label in (given.rpartition("=") for given in size or ()):
        by_slot.setdefault(where, []).append(label)
    if "" in by_slot and len(by_slot) > 1:
        raise BadValueError("size", "give a slot with every size, as in top=M, or with none.")
    prices = {"min_price": min_price, "max_price": max_price}
    sizes = by_slot.get("", by_slot)
    return {"audience": audience, "sizes": sizes, "exclude": exclude, **prices}


def _list_options(
    category: Annotated[list[str] | None, typer.Option(help="Only this category. Repeat it for several.")] = None,
    slot: Annotated[
        list[str] | None, typer.Option(help="Only outer, top, bottom, one-piece, shoes, bag, accessory or none.")
    ] = None,
    among: Annotated[list[str] | None, typer.Option(help="Rank only these items.")] = None,
    diversity: Annotated[float | None, typer.Option(help="From 0, the most relevant, to 1, the most varied.")] = None,
) -> dict[str, Any]:
    return {"category": category, "slot": slot, "among": among or None, "diversity": diversity}


def _adding(*groups: Callable[..., dict[str, Any]]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A decorator that adds the groups' options to a command, which receives their results as `**options`."""
    added = {group: inspect.signature(group).parameters for group in groups}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            for group, names in added.items():
                given |= group(**{name: given.pop(name) for name in names})
            command(**given)

        *own, _ = inspect.signature(command).parameters.values()
        parameters = [*own, *(parameter for group in added.values() for parameter in group.values())]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


with_outfit_filters = _adding(_filters)
with_list_options = _adding(_filters, _list_options)
