"""Commands that run the HTTP service and look after it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from modiste.cli.options import FormatOption, ShopFolder, open_shop
from modiste.cli.output import say, show_json, show_rows

app = typer.Typer()
keys = typer.Typer(help="Make, list and revoke the HTTP service's keys.", no_args_is_help=True, rich_markup_mode=None)

Role = Literal["ask", "admin", "publishable"]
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
    role: Annotated[Role | None, typer.Option(help="ask by default, or publishable with an --origin.")] = None,
    origin: Annotated[list[str] | None, typer.Option(help="A site whose pages hold the key. Repeatable.")] = None,
    name: Annotated[str, typer.Option(help="What it is for.")] = "",
    output: FormatOption = "table",
) -> None:
    """Make a key, shown this once: to ask and send events, to do all, or to stand in a shop's pages."""
    key = open_shop(shop).keys.create(role or ("publishable" if origin else "ask"), name=name, origins=origin or ())
    if output == "table":
        say(f"Key {key.key_id}. Keep it now: only its hash is stored.", error=True)
        print(key.key)
        if key.signing_secret:
            say("And its secret, which signs shoppers' tokens. Never send this one to a browser.", error=True)
            print(key.signing_secret)
    else:
        show_json(asdict(key)) if output == "json" else show_rows([asdict(key)], output)


@keys.command("list")
def list_keys(shop: ShopFolder, output: FormatOption = "table") -> None:
    """Show the keys, without their secrets."""
    found = open_shop(shop).keys.all()
    rows = [
        asdict(key) | {"created_at": f"{key.created_at:%Y-%m-%d %H:%M:%S}Z", "origins": " ".join(key.origins)}
        for key in found
    ]
    show_rows(rows, output)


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
