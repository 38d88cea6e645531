"""Commands that run the HTTP service and look after it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from modiste.cli.options import FormatOption, ShopFolder, open_shop
from modiste.cli.output import say, show_json, show_rows

app = typer.Typer()
keys = typer.Typer(help="Make, list and revoke the HTTP service's keys.", no_args_is_help=True, rich_markup_mode=None)

Host = Annotated[str | None, typer.Option(help="The address to listen on. 127.0.0.1 by default.")]
Port = Annotated[int | None, typer.Option(help="8000 by default. 0 takes any that is free.")]


@app.command()
def serve(
    shop: ShopFolder,
    host: Host = None,
    port: Port = None,
    train_every: Annotated[float | None, typer.Option(metavar="HOURS", help="Train on a schedule.")] = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the studio in a browser.")] = False,
) -> None:
    """Serve the HTTP API and the studio."""
    from modiste import server

    options = server.ServerOptions.resolved(host=host, port=port, train_every=train_every)
    server.serve(open_shop(shop), options, open_browser=open_browser)


@app.command()
def backup(shop: ShopFolder, folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Copy a shop as it is at one moment, with its models, photos and keys. It may be serving meanwhile."""
    with open_shop(shop) as opened:
        opened.backup(folder)
    say(f"Wrote {folder}")


@app.command()
def restore(shop: ShopFolder, folder: Annotated[Path, typer.Argument(help="A backup, or a shop on SQLite.")]) -> None:
    """Make a new shop from a backup. With MODISTE_DATABASE_URL, its tables go into PostgreSQL."""
    open_shop(shop).restore(folder)
    say(f"Restored {folder} to {shop}")


@keys.command()
def add(
    shop: ShopFolder,
    role: Annotated[Literal["ask", "admin"], typer.Option(help="For asking and sending events, or for all.")] = "ask",
    name: Annotated[str, typer.Option(help="What it is for.")] = "",
    output: FormatOption = "table",
) -> None:
    """Make a key. It is shown this once."""
    key = open_shop(shop).keys.create(role, name=name)
    if output == "table":
        say(f"Key {key.key_id}. Keep it now: only its hash is stored.", error=True)
        print(key.key)
    else:
        show_json(asdict(key)) if output == "json" else show_rows([asdict(key)], output)


@keys.command("list")
def list_keys(shop: ShopFolder, output: FormatOption = "table") -> None:
    """Show the keys, without their secrets."""
    found = open_shop(shop).keys.all()
    show_rows([asdict(key) | {"created_at": f"{key.created_at:%Y-%m-%d %H:%M:%S}Z"} for key in found], output)


@keys.command()
def revoke(shop: ShopFolder, key_id: Annotated[str, typer.Argument(help="From: modiste keys list")]) -> None:
    """End a key, and the browser sessions that it opened. Running servers refuse it within a second."""
    open_shop(shop).keys.revoke(key_id)
    say(f"Key {key_id} is revoked.")


@keys.command()
def link(shop: ShopFolder, host: Host = None, port: Port = None) -> None:
    """Print a new link that signs in to a running server's studio, once."""
    from modiste.server.options import ServerOptions
    from modiste.server.running import base_url, sign_in_link

    print(sign_in_link(open_shop(shop), base_url(ServerOptions.resolved(host=host, port=port))))
