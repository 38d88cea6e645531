"""The whole job, on a generated shop."""

import shlex
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.learning import show_training
from modiste.cli.options import open_shop
from modiste.cli.output import progress_bar, say, show_outfits, show_picks
from modiste.errors import BadFileError

MARKER = "generated-by-modiste-demo"
REQUEST = "something for work in autumn"

app = typer.Typer()


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(help="Where the demo shop goes.")] = Path("modiste-demo"),
    serve: Annotated[bool, typer.Option(help="End by serving the shop and opening its studio in a browser.")] = True,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="The studio's port. 0 takes any that is free.")] = 0,
) -> None:
    """Generate a synthetic shop, train on it, show some outfits, and open the studio. Nothing is downloaded."""
    from modiste.demo import write_demo_files

    _empty(folder)
    shop = open_shop(folder)
    say("Generating a synthetic shop. The first run also compiles modiste's kernels.")
    with tempfile.TemporaryDirectory() as scratch, progress_bar() as progress:
        files = write_demo_files(Path(scratch))
        shop.import_files(*files.tables, photos=files.photos, progress=progress)
        shop.configure(photo_encoder="builtin")
        report = shop.train(progress=progress)
    show_training(report, "table")
    shopper = "shopper-0001"
    show_picks(shop.recommend(user=shopper, k=5), "table", title=f"For {shopper}")
    say(f'Outfits for {shopper}, who asks for "{REQUEST}":\n')
    outfits = shop.outfits(user=shopper, text=REQUEST)
    show_outfits(outfits, "table", folder / "outfits.png")
    here, item = shlex.quote(str(folder)), outfits[0].item_ids[0]
    say("\nTry next:")
    for command in (
        f"match {here} {item}",
        f'outfits {here} --text "a summer party, no black" --budget 300 --size M --picture party.png',
        f'chat {here} "something for a rainy date" "cheaper shoes"',
        f"capsule {here} --user {shopper} --picture capsule.png",
        f"styles {here} --map styles.png",
        f"evaluate {here}",
        f"serve {here} --open",
    ):
        say(f"  modiste {command}")
    if serve:
        from modiste import server

        say("")
        # A line of log for each request would scroll the sign-in link away.
        server.serve(shop, server.ServerOptions.resolved(port=port, log_level="warning"), open_browser=True)


def _empty(folder: Path) -> None:
    """Only a folder that an earlier demo made is ever cleared."""
    try:
        if (folder / MARKER).exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise BadFileError(folder, "already holds other files. Name a new folder.")
        (folder / MARKER).touch()
    except OSError as error:
        raise BadFileError(folder, f"cannot be written ({error}). Name another folder.") from error
