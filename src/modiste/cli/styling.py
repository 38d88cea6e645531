"""Commands that answer with outfits."""

from pathlib import Path
from typing import Annotated, Any

import typer

from modiste.cli.options import Count, FormatOption, ShopFolder, User, open_shop, pairs, with_outfit_filters
from modiste.cli.output import draw, outfit_json, pick_row, say, show_json, show_notes, show_outfits, show_rows

DOUBTFUL_SHOWN = 30

app = typer.Typer()

Text = Annotated[str | None, typer.Option(help='What it is for, as in "autumn wedding, no heels".')]
Budget = Annotated[float | None, typer.Option(help="The most that a whole outfit may cost.")]
Picture = Annotated[Path | None, typer.Option(help="Draw the outfits to this PNG, JPEG or WebP file.")]
Pieces = Annotated[list[str], typer.Argument(metavar="ITEM...", help="An outfit's ids, handles or SKUs.")]


@app.command()
@with_outfit_filters
def outfits(
    shop: ShopFolder,
    item: Annotated[list[str] | None, typer.Option(help="An item to build around. Repeat it for several.")] = None,
    text: Text = None,
    photo: Annotated[Path | None, typer.Option(help="A product shot, or a photo of a dressed person.")] = None,
    user: User = None,
    budget: Budget = None,
    k: Count = 3,
    picture: Picture = None,
    output: FormatOption = "table",
    **options: Any,
) -> None:
    """Whole outfits, from any mix of items, words, a photo and a shopper."""
    found = open_shop(shop).outfits(items=item, text=text, photo=photo, user=user, budget=budget, k=k, **options)
    show_outfits(found, output, picture)
    show_notes([found.note])


@app.command()
@with_outfit_filters
def swap(
    shop: ShopFolder,
    items: Pieces,
    item: Annotated[str, typer.Option(help="The one to replace.")],
    text: Text = None,
    user: User = None,
    budget: Budget = None,
    k: Count = 3,
    picture: Picture = None,
    output: FormatOption = "table",
    **options: Any,
) -> None:
    """An outfit with one piece replaced."""
    found = open_shop(shop).swap(items, item=item, text=text, user=user, budget=budget, k=k, **options)
    show_outfits(found, output, picture)
    show_notes([found.note])


@app.command()
def score_outfits(
    shop: ShopFolder,
    outfit: Annotated[list[str], typer.Argument(metavar="OUTFIT...", help="Each is items joined by commas: a,b,c")],
    request: Text = None,
    output: FormatOption = "table",
) -> None:
    """Score outfits that someone else put together."""
    named = [[name.strip() for name in names.split(",")] for names in outfit]
    scores = open_shop(shop).score_outfits(named, request=request)
    show_rows([{"outfit": names, "score": score} for names, score in zip(outfit, scores, strict=True)], output)


@app.command()
def judge_outfit(
    shop: ShopFolder, items: Pieces, good: Annotated[bool, typer.Option("--good/--bad", help="The verdict.")]
) -> None:
    """Save or reject an outfit, for the next training to learn from."""
    open_shop(shop).judge_outfit(items, good=good)
    say(f"{'Saved' if good else 'Rejected'}. The next training learns from it.")


@app.command()
@with_outfit_filters
def capsule(
    shop: ShopFolder,
    pieces: Annotated[int, typer.Option(help="How many to choose.")] = 8,
    user: User = None,
    owned: Annotated[list[str] | None, typer.Option(help="An item to build on, beside the shopper's own.")] = None,
    text: Text = None,
    picture: Picture = None,
    output: FormatOption = "table",
    **options: Any,
) -> None:
    """The few pieces that make the most good outfits."""
    found = open_shop(shop).capsule(pieces=pieces, user=user, owned=owned, text=text, **options)
    rows = [{**pick_row(pick), "owned": pick in found.owned} for pick in (*found.items, *found.owned)]
    if output == "json":
        facts = {name: getattr(found, name) for name in ("outfit_count", "popular_outfit_count", "price")}
        show_json({"items": rows, **facts, "outfits": list(map(outfit_json, found.outfits))})
    elif rows:
        show_rows(rows, output, columns=("slot", "item_id", "name", "price", "owned", "reason"))
        counts = f"{found.outfit_count:,}. As many of the most popular pieces make {found.popular_outfit_count:,}."
        say(f"Good outfits: {counts}", error=output == "csv")
    draw(found.outfits, picture)
    show_notes([found.note])


@app.command()
@with_outfit_filters
def styles(
    shop: ShopFolder,
    k: Count = 8,
    picture: Annotated[Path | None, typer.Option(help="Draw an outfit of each style to this file.")] = None,
    style_map: Annotated[Path | None, typer.Option("--map", help="Draw the style map to this file.")] = None,
    output: FormatOption = "table",
    **options: Any,
) -> None:
    """Group the catalog into styles, each with a name and an outfit."""
    found = open_shop(shop).styles(k=k, **options)
    rows: list[dict[str, Any]] = []
    for style in found:
        worn = [pick.name for pick in style.outfit.items] if style.outfit else []
        outfit = style.outfit and outfit_json(style.outfit) if output == "json" else " + ".join(worn)
        rows.append({"style": style.name, "items": style.size, "outfit": outfit})
    show_rows(rows, output)
    dressed = {style.name: style.outfit for style in found if style.outfit}
    draw(list(dressed.values()), picture, list(dressed))
    if style_map and found:
        from modiste.drawing import draw_style_map

        draw_style_map(found, style_map)
        say(f"Drew {style_map}", error=True)
    show_notes([found.note])


@app.command()
def slots(
    shop: ShopFolder,
    everything: Annotated[bool, typer.Option("--all", help="List every item, and not only the doubtful.")] = False,
    slot: Annotated[list[str] | None, typer.Option(metavar="ITEM=SLOT", help="Correct an item's slot.")] = None,
    audience: Annotated[list[str] | None, typer.Option(metavar="ITEM=WHO", help="Correct who it is for.")] = None,
    output: FormatOption = "table",
) -> None:
    """Show where items are worn and who they are for, and correct it."""
    opened = open_shop(shop)
    if slot or audience:
        changed = opened.correct(slots=pairs("slot", slot), audiences=pairs("audience", audience))
        say(f"Items corrected: {changed.changes['items'].changed:,}. It holds from the next answer on.")
        return
    table = opened.slots()
    listed = table if everything else table.filter("doubtful")
    if output != "table" or everything:
        show_rows(listed.to_dicts(), output)
        return
    counts = table.group_by("slot", "audience").len("items").sort("slot", "audience", nulls_last=True)
    show_rows(counts.fill_null("not known until training").to_dicts(), output)
    show_rows(listed.drop("doubtful").head(DOUBTFUL_SHOWN).to_dicts(), output, title="Doubtful")
    if len(listed):
        rest = " --format csv lists them all." if len(listed) > DOUBTFUL_SHOWN else ""
        show_notes(
            [f"Doubtful items: {len(listed):,}.{rest} Correct one with --slot ITEM=SLOT or --audience ITEM=WHO."]
        )
