"""Measures photo encoding, and the splitting of photos of people.

python benchmarks/photos.py speed PHOTOS      files to vectors, beside the stock transformers pipeline
python benchmarks/photos.py accuracy FOLDER      completing outfits, with our vectors and with the stock pipeline's
python benchmarks/photos.py figures ITEMS_CSV PHOTOS      figures composed from product shots

PHOTOS is a folder or a zip of photos named by item id. FOLDER holds items.csv, outfits.csv, photos.zip and test.csv,
whose columns are `given`, `choices` and `answer`: item ids, separated by spaces.
"""

import argparse
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from PIL import Image, ImageDraw, ImageFilter

from modiste import Shop
from modiste.catalog import CATALOG, SLOTS
from modiste.encoders import encode_photos, load_photo_encoder, split_person
from modiste.encoders.backdrop import sketch
from modiste.encoders.colour import COLOUR_BINS
from modiste.encoders.photos import DEFAULT_NETWORK
from modiste.encoders.vectors import unit_rows
from modiste.images import open_photo
from modiste.language import load_lexicon, read_traits
from modiste.metrics import ratio_of
from modiste.model.photo_vectors import PHOTOS_A_TASK
from modiste.tables import completed

STOCK_BATCHES = (1, 8)  # its default, and a batch
SKINS = ("#f3d2bd", "#e0ac8a", "#c68a62", "#8d5a3b", "#5a3825")
WORN = {"top": ("t-shirt", "shirt", "sweater"), "bottom": ("trousers", "jeans"), "shoes": ("shoes", "sneakers")}


@contextmanager
def photo_files(photos: Path) -> Iterator[list[Path]]:
    with tempfile.TemporaryDirectory() as scratch:
        if photos.is_file():
            shutil.unpack_archive(photos, scratch)
            photos = Path(scratch)
        yield sorted(path for path in photos.rglob("*") if path.is_file())


def stock_pipeline(args: argparse.Namespace) -> Callable[..., np.ndarray]:
    from transformers import pipeline

    stock = pipeline("image-feature-extraction", model=args.encoder, device=args.device, pool=True)
    return lambda files, batch: np.array(stock(list(map(str, files)), batch_size=batch), np.float32)[:, 0]


def speed(args: argparse.Namespace) -> None:
    """The runners take turns, so that a busy moment does not fall on one of them."""
    ours, stock = load_photo_encoder(args.encoder, args.device), stock_pipeline(args)
    runs = {"modiste": partial(encode_photos, ours)}
    runs |= {f"stock pipeline, {batch} at a time": partial(stock, batch=batch) for batch in STOCK_BATCHES}
    seconds = dict.fromkeys(runs, 0.0)
    with photo_files(args.photos) as paths:
        drawn = list(np.random.default_rng(args.seed).permutation(paths)[: args.count])
        for run in runs.values():
            run(drawn[:32])
        for first in range(0, len(drawn), PHOTOS_A_TASK):
            for name, run in runs.items():
                started = time.perf_counter()
                run(drawn[first : first + PHOTOS_A_TASK])
                seconds[name] += time.perf_counter() - started
    print("\n".join(f"{name}: {len(drawn) / taken:.1f} photos a second" for name, taken in seconds.items()))
    our_time, *stock_times = seconds.values()
    print(f"modiste is {min(stock_times) / our_time:.1f} times as fast as the stock pipeline at its best.")


def accuracy(args: argparse.Namespace) -> None:
    """The third row adds our colour histogram to the stock vectors, so that only the network's part differs."""
    with photo_files(args.folder / "photos.zip") as paths, tempfile.TemporaryDirectory() as scratch:
        ours = np.array(encode_photos(load_photo_encoder(args.encoder, args.device), paths))
        stock = unit_rows(stock_pipeline(args)(paths, STOCK_BATCHES[-1]))
        coloured = np.hstack([stock, ours[:, -COLOUR_BINS:]])
        marks = {}
        for name, vectors in (("modiste", ours), ("stock", stock), ("stock, with our colours", coloured)):
            np.savez(file := Path(scratch, "vectors.npz"), ids=[path.stem for path in paths], vectors=vectors)
            with Shop(Path(scratch, name)) as shop:
                shop.import_files(args.folder / "items.csv", args.folder / "outfits.csv", file)
                shop.train(seed=args.seed)
                marks[name] = right_answers(shop, args.folder / "test.csv", args.count)
            ratio = (
                "" if name == "modiste" else f", and ours is {ratio_of(marks['modiste'], marks[name]):.3f} times that"
            )
            print(f"{name}: {marks[name].mean():.3f} of {len(marks[name]):,} right{ratio}", flush=True)


def right_answers(shop: Shop, test: Path, most: int | None) -> np.ndarray:
    questions = pl.read_csv(test, infer_schema=False, n_rows=most).select("given", "choices", "answer").rows()
    picked = ((shop.match(given.split(), among=choices.split(), k=1), answer) for given, choices, answer in questions)
    return np.array([bool(picks) and picks[0].item_id == answer for picks, answer in picked], float)


def compose(
    garments: dict[str, Path], scenery: bool, rng: np.random.Generator
) -> tuple[Image.Image, dict[str, tuple[int, int]]]:
    """A figure with a drawn head that wears the garments, and the rows that each one covers."""
    figure = Image.new("RGB", (400, 640), (int(rng.integers(215, 250)),) * 3)
    if scenery:
        patches = Image.fromarray(
            (rng.integers(90, 190, (6, 1, 3)) + rng.integers(-20, 20, (6, 8, 1))).astype(np.uint8)
        )
        figure = patches.resize(figure.size, Image.Resampling.NEAREST).filter(ImageFilter.GaussianBlur(2))
    x, crown, head = int(rng.integers(170, 230)), int(rng.integers(10, 60)), int(rng.integers(62, 76))
    draw, skin = ImageDraw.Draw(figure), SKINS[rng.integers(len(SKINS))]
    draw.rectangle((x - head // 5, crown + head // 2, x + head // 5, crown + 1.4 * head), skin)
    draw.ellipse((x - 0.38 * head, crown, x + 0.38 * head, crown + head), skin)
    draw.chord((x - 0.4 * head, crown, x + 0.4 * head, crown + 0.7 * head), 180, 360, "#2a1d16")
    neck, waist, ankles, soles = (
        crown + int(head * n) for n in (1.05, rng.uniform(2.8, 3.8), rng.uniform(6.8, 7.1), 7.5)
    )
    rows = {"bottom": (waist, ankles), "top": (neck, waist), "shoes": (ankles, soles)}
    for slot, (top, bottom) in rows.items():
        photo = open_photo(garments[slot])
        seen = sketch(photo, 200)
        photo.putalpha(Image.fromarray(seen.silhouette).convert("L").resize(photo.size))
        width = int(head * {"top": 2.2, "bottom": 1.5, "shoes": 1.3}[slot])
        cut = photo.crop(tuple(np.multiply(seen.box(), photo.size * 2))).resize((width, bottom - top + 3))
        figure.paste(cut, (x - width // 2, top), cut)
    return figure, rows


def figures(args: argparse.Namespace) -> None:
    with photo_files(args.photos) as paths:
        measure_figures({path.stem: path for path in paths}, args)


def measure_figures(files: dict[str, Path], args: argparse.Namespace) -> None:
    rng = np.random.default_rng(args.seed)
    items = completed(pl.read_csv(args.items, infer_schema=False), CATALOG).filter(pl.col("item_id").is_in(list(files)))
    traits, paths = read_traits(items, load_lexicon()), [files[name] for name in items["item_id"]]
    products = rng.permutation(len(paths))[:1000]
    print(f"product shots left whole: {np.mean([not split_person(open_photo(paths[n])) for n in products]):.3f}")
    encoder, pools, vectors = load_photo_encoder(args.encoder, args.device), {}, {}
    for slot in WORN:
        pools[slot] = rng.permutation(np.flatnonzero(traits.slot == SLOTS.index(slot)))[:300]
        vectors[slot] = np.array(encode_photos(encoder, [paths[n] for n in pools[slot]]))
    for scenery in (False, True):
        results = defaultdict(list)
        for _ in range(args.count):
            worn = {slot: rng.choice(np.flatnonzero(np.isin(traits.garment[pools[slot]], WORN[slot]))) for slot in WORN}
            figure, rows = compose({slot: paths[pools[slot][worn[slot]]] for slot in WORN}, scenery, rng)
            regions = [region for region in split_person(figure) if region.slot in WORN]
            results["seen as a person"].append(bool(regions))
            whole, *parts = encoder.encode([figure, *(region.image for region in regions)])
            for region, part in zip(regions, parts, strict=True):
                slot, ends = region.slot, np.array([region.box[1::2], rows[region.slot]])
                results[f"{slot}: overlap of rows"].append(max(0, ends[:, 1].min() - ends[:, 0].max()) / np.ptp(ends))
                for name, query in (("its region", part), ("the whole photo", whole)):
                    nearest = np.argsort(np.linalg.norm(vectors[slot] - query, axis=1))[:10]
                    results[f"{slot}: in the top 10 from {name}"].append(worn[slot] in nearest)
        print("against scenery" if scenery else "against a plain backdrop")
        print("\n".join(f"  {name}: {np.mean(values):.2f}" for name, values in results.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    benchmarks = (speed, ["photos"], 512), (accuracy, ["folder"], None), (figures, ["items", "photos"], 100)
    for run, inputs, count in benchmarks:
        command = commands.add_parser(run.__name__)
        for name in inputs:
            command.add_argument(name, type=Path)
        command.add_argument("--count", type=int, default=count)
        command.add_argument("--encoder", default=DEFAULT_NETWORK)
        command.add_argument("--device")
        command.add_argument("--seed", type=int, default=0)
        command.set_defaults(run=run)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
