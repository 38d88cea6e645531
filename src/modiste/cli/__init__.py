"""The command line: parse, call `Shop`, render."""

import gc
import sys
from typing import Annotated

import typer

from modiste.cli import asking, chat, data, demo, evaluating, learning, preprocessing, rules, serving, styling
from modiste.errors import ModisteError

app = typer.Typer(
    help="A self-hosted stylist for clothes shops. Start with: modiste demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120},
)
for commands in (demo, data, learning, asking, styling, chat, evaluating, serving):
    app.add_typer(commands.app)
evaluating.paper.command()(preprocessing.table6)
app.add_typer(rules.app, name="rules")
app.add_typer(serving.keys, name="keys")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("modiste", version("modiste"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except ModisteError as error:
        from modiste.cli.output import say

        say(f"Error: {error}", error=True)
        sys.exit(1)
    finally:
        gc.freeze()  # spares the exit a last search for garbage
