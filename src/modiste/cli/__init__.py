"""The command line: parse, call `Shop`, render."""

import sys

import typer

from modiste.cli import asking, chat, data, demo, evaluating, learning, preprocessing, rules, serving, styling
from modiste.errors import ModisteError

app = typer.Typer(
    help="A self-hosted stylist for clothes shops. Start with: modiste demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (demo, data, learning, asking, styling, chat, evaluating, serving):
    app.add_typer(commands.app)
evaluating.paper.command()(preprocessing.table6)
app.add_typer(rules.app, name="rules")
app.add_typer(serving.keys, name="keys")


def main() -> None:
    try:
        app()
    except ModisteError as error:
        from modiste.cli.output import say

        say(f"Error: {error}", error=True)
        sys.exit(1)
