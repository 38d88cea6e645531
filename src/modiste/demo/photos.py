"""A product's picture: its garment's sketch, filled with its cloth."""

import math
import random
from functools import cache

from PIL import Image, ImageChops, ImageColor, ImageDraw

from modiste.demo.products import Product
from modiste.demo.sketch import SIZE, sketch
from modiste.demo.wardrobe import COLOURS

TILE = 360  # a pattern's repeat, drawn large and then reduced for smooth edges
TILE_REDUCTION = 3


def draw_photo(product: Product) -> Image.Image:
    layers = sketch(product.garment.name, broad=product.audience == "men")
    colour = ImageColor.getrgb(COLOURS[product.colour])
    brightness = sum(colour) / len(colour)
    photo = layers.trims.copy()
    photo.paste(colour, mask=layers.cloth)
    if product.pattern != "plain":
        motif = ImageChops.multiply(_motif(product.pattern), layers.patterned)
        photo.paste(COLOURS["navy" if brightness > 205 else "white"], mask=motif)
    # Dark lines would vanish on the darkest cloth.
    ink = tuple(value + 42 if brightness < 70 else int(value * 0.62) for value in colour)
    photo.paste(ink, mask=layers.ink)
    return ImageChops.hard_light(photo, layers.light.convert("RGB"))


@cache
def _motif(pattern: str) -> Image.Image:
    """How much of the second colour each pixel takes."""
    tile = Image.new("L", (TILE, TILE))
    draw = ImageDraw.Draw(tile)
    match pattern:
        case "striped":
            for y in range(0, TILE, 60):
                draw.rectangle((0, y, TILE, y + 17), fill=235)
        case "pinstriped":
            for x in range(0, TILE, 24):
                draw.rectangle((x, 0, x + 2, TILE), fill=105)
        case "checked":
            for x in range(0, TILE, 120):
                draw.rectangle((x, 0, x + 44, TILE), fill=24)
                draw.rectangle((x + 81, 0, x + 84, TILE), fill=60)
            tile = ImageChops.add(tile, tile.transpose(Image.Transpose.TRANSPOSE))
        case "dotted":
            for row, y in enumerate(range(15, TILE, 30)):
                for x in range(15 + row % 2 * 30, TILE, 60):
                    draw.circle((x, y), 7, fill=235)
        case "floral":
            _draw_flowers(draw)
    tile = tile.reduce(TILE_REDUCTION)
    motif = Image.new("L", SIZE)
    for x in range(0, SIZE[0], tile.width):
        for y in range(0, SIZE[1], tile.height):
            motif.paste(tile, (x, y))
    return motif


def _draw_flowers(draw: ImageDraw.ImageDraw) -> None:
    rng = random.Random(0)
    for row, line in enumerate(range(0, TILE, 60)):
        for column in range(row % 2 * 45, TILE, 90):
            x, y = column + rng.uniform(-13, 13), line + rng.uniform(-10, 10)
            size, turn = rng.uniform(8, 14), rng.uniform(0, math.tau)
            petals = [(turn + n * math.tau / 5, size, size * 0.56, 235) for n in range(5)]
            buds = [(turn + n * 2.4, size * 2.5, 4.5, 130) for n in range(3)]
            for angle, distance, radius, strength in petals + buds:
                left, top = (x + distance * math.cos(angle)) % TILE, (y + distance * math.sin(angle)) % TILE
                # What crosses an edge of the tile comes back at the opposite one.
                for across in (-TILE, 0, TILE):
                    for down in (-TILE, 0, TILE):
                        draw.circle((left + across, top + down), radius, fill=strength)
