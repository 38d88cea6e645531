"""Talking to the stylist."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modiste.cli.options import Format, FormatOption, ShopFolder, User, open_shop
from modiste.cli.output import draw, outfit_json, say, show_json, show_outfits
from modiste.errors import ModisteError

if TYPE_CHECKING:
    from modiste.stylist import Chat, Reply

app = typer.Typer()


@app.command()
def chat(
    shop: ShopFolder,
    messages: Annotated[
        list[str] | None, typer.Argument(metavar="[MESSAGE]...", help="With none, they are read line by line.")
    ] = None,
    user: User = None,
    resume: Annotated[str | None, typer.Option("--id", help="The conversation to resume.")] = None,
    picture: Annotated[Path | None, typer.Option(help="Draw each reply's outfits to this file.")] = None,
    output: FormatOption = "table",
) -> None:
    """Talk to the stylist, in English or Korean. '/photo FILE' sends a photo, and '/drop N' removes a wish."""
    talk = open_shop(shop).chat(user=user, id=resume)
    at_a_terminal = not messages and sys.stdin.isatty()
    if at_a_terminal and resume is None:
        _show(talk, talk.say(), output, picture)
    for line in messages or _lines(at_a_terminal):
        try:
            _show(talk, _send(talk, line), output, picture)
        except ModisteError as error:
            if not at_a_terminal:
                raise
            say(f"Error: {error}", error=True)
    say(f"To resume: modiste chat {shlex.quote(str(shop))} --id {talk.id}", error=True)


def _lines(prompt: bool) -> Iterator[str]:
    try:
        while (line := input("> " if prompt else "").strip()) != "/quit":
            if line:
                yield line
    except (EOFError, KeyboardInterrupt):
        return


def _send(talk: "Chat", line: str) -> "Reply":
    command, _, rest = line.partition(" ")
    if command == "/photo":
        return talk.say(photo=Path(rest.strip(" '\"")).expanduser())
    if command == "/drop":
        keys = {str(number): chip.key for number, chip in enumerate(talk.brief.chips, 1)}
        return talk.say(drop=[keys.get(name, name) for name in rest.split()])
    return talk.say(line)


def _show(talk: "Chat", reply: "Reply", output: Format, picture: Path | None) -> None:
    if output == "json":
        outfits, chips = list(map(outfit_json, reply.outfits)), [chip._asdict() for chip in reply.brief.chips]
        said = {name: getattr(reply, name) for name in ("text", "suggestions", "language")}
        show_json({"id": talk.id, **said, "outfits": outfits, "chips": chips})
        draw(reply.outfits, picture)
        return
    show_outfits(reply.outfits, output, picture)
    aside = output == "csv"
    if reply.brief.chips:
        say("  ".join(f"[{number}] {chip.label}" for number, chip in enumerate(reply.brief.chips, 1)), error=aside)
    say(reply.text, error=aside)
    if reply.suggestions:
        say(f"({' / '.join(reply.suggestions)})", error=aside)
