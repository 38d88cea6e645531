"""Commands that answer with a list of items."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from modiste.cli.options import Count, FormatOption, Ray, ShopFolder, User, chatter_aside, open_shop, with_list_options
from modiste.cli.output import show_picks, show_rows

app = typer.Typer()


@app.command()
@with_list_options
def recommend(
    shop: ShopFolder,
    user: User = None,
    seen: Annotated[list[str] | None, typer.Option(help="An item that a visitor viewed. Oldest first.")] = None,
    k: Count = 10,
    output: FormatOption = "table",
    **options: Any,
) -> None:
    """What a shopper or a visitor will want next."""
    show_picks(open_shop(shop).recommend(user=user, seen=seen, k=k, **options), output)


@app.command()
@with_list_options
def recommend_all(
    shop: ShopFolder, k: Count = 10, ray: Ray = None, output: FormatOption = "csv", **options: Any
) -> None:
    """Every shopper's list."""
    from modiste.formats import write_table

    with chatter_aside():
        lists = open_shop(shop).recommend_all(k=k, ray=ray, **options)
    if output == "csv":
        write_table(lists, sys.stdout)
    else:
        show_rows(lists.to_dicts(), output)


@app.command()
@with_list_options
def similar(
    shop: ShopFolder,
    item: Annotated[str | None, typer.Option(help="An item's id, handle or SKU.")] = None,
    photo: Annotated[Path | None, typer.Option(help="A photo to look for.")] = None,
    text: Annotated[str | None, typer.Option(help="Words to look for.")] = None,
    k: Count = 10,
    output: FormatOption = "table",
    **options: Any,
) -> None:
    """Items like an item, a photo or some words."""
    show_picks(open_shop(shop).similar(item=item, photo=photo, text=text, k=k, **options), output)


@app.command()
@with_list_options
def match(
    shop: ShopFolder,
    items: Annotated[list[str], typer.Argument(metavar="ITEM...", help="Ids, handles or SKUs.")],
    k: Count = 10,
    output: FormatOption = "table",
    **options: Any,
) -> None:
    """What goes with these items."""
    show_picks(open_shop(shop).match(items, k=k, **options), output)
