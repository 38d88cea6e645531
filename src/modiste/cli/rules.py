"""A merchandiser's commands."""

from typing import Annotated

import typer

from modiste.cli.options import FormatOption, ShopFolder, open_shop
from modiste.cli.output import say, show_notes, show_rows

app = typer.Typer(help="Pin, boost and block items.", no_args_is_help=True)

ItemName = Annotated[str, typer.Argument(help="An item's id, handle or SKU.")]


@app.command()
def pin(shop: ShopFolder, item: ItemName, place: Annotated[int, typer.Option(help="Counted from 1.")] = 1) -> None:
    """Show an item at a fixed place in every recommendation that it qualifies for."""
    open_shop(shop).rules.pin(item, place=place)
    say(f"Pinned {item} at place {place}.")


@app.command()
def boost(shop: ShopFolder, item: ItemName, factor: Annotated[float, typer.Option(help="Under 1 buries.")] = 2) -> None:
    """Multiply an item's odds of being chosen."""
    open_shop(shop).rules.boost(item, factor=factor)
    say(f"Multiplied the odds of {item} by {factor:g}.")


@app.command()
def block(shop: ShopFolder, item: ItemName) -> None:
    """Never show an item."""
    open_shop(shop).rules.block(item)
    say(f"Blocked {item}.")


@app.command()
def block_pair(shop: ShopFolder, item: ItemName, other: ItemName) -> None:
    """Never show two items as going together."""
    open_shop(shop).rules.block_pair(item, other)
    say(f"Blocked {item} with {other}.")


@app.command()
def clear(shop: ShopFolder, item: ItemName) -> None:
    """Remove every rule about an item."""
    say(f"Rules removed: {open_shop(shop).rules.clear(item)}.")


@app.command("list")
def list_rules(shop: ShopFolder, output: FormatOption = "table") -> None:
    """Show the rules."""
    rules = open_shop(shop).rules.all()
    show_rows([rule.model_dump() for rule in rules], output)
    if not rules:
        show_notes(["The shop has no rules."])
