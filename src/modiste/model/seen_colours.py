"""Colours from photos, for a shop whose words do not give them."""

from dataclasses import replace

import numpy as np
import polars as pl

from modiste.content import Content, Floats, Mask, Numbers
from modiste.encoders.colour import COLOUR_NAMES, PALETTE, many_coloured
from modiste.language import Lexicon, RequestIndex, Traits

_MOSTLY = 0.45  # of the garment, for a colour to be its colour
_HARDLY = 0.02  # a colour in a title that the photo shows less of is only a name: a blue dress called "Cherry"
_BLACK_IN_A_STUDIO = 25  # CIELAB lightness: under studio lamps, black cloth comes out this light
_WORDED = {"lime": "green", "sage": "olive", "teal": "turquoise", "gold": "mustard"}  # the lexicon's names for shades
_KIN = {"black": "charcoal", "charcoal": "black", "cream": "beige", "beige": "camel", "burgundy": "chocolate"}


def with_seen_colours(traits: Traits, items: pl.DataFrame, content: Content, lexicon: Lexicon) -> Traits:
    """A row of each for each item. The shop's own colour column is never overruled."""
    if not content.colours.shape[1]:
        return traits
    shades, shares = _shade_names(), content.colours**2
    hues = {name: _hue(name, lexicon) for name in shades.tolist()}
    shade_hues = np.array([hues[name] for name in shades])
    of_its_hue = shares @ (shade_hues[:, None] == shade_hues).astype(np.float32)
    named = shares @ (shades[:, None] == shades).astype(np.float32)
    best = (of_its_hue + named / 2).argmax(axis=1)
    clear = of_its_hue[np.arange(len(best)), best] >= _MOSTLY
    doubted = traits.colour == ""
    for said in hues:
        rows = np.flatnonzero(traits.colour == said)
        akin = (shade_hues == hues[said]) | (shades == _KIN.get(said))
        doubted[rows] = shares[rows] @ akin < _HARDLY
    return replace(
        traits, colour=np.where(clear & doubted & items["colour"].is_null().to_numpy(), shades[best], traits.colour)
    )


class Cloths:
    """What words and photos show of each item's cloth."""

    def __init__(self, index: RequestIndex, content: Content) -> None:
        self._index, self._colours = index, content.colours
        self._shares: dict[tuple[int, ...], Floats] = {}

    def printed(self, items: Numbers) -> Mask:
        said = self._index.says[items][:, [self._index.concept_columns["patterned"]]].toarray()[:, 0] > 0
        return said | many_coloured(self._colours[items]) if self._colours.shape[1] else said

    def share_in(self, colour: str, lexicon: Lexicon) -> Floats:
        """How much of each item's photo is in a colour of the lexicon. Zero with no photo. Do not write to it."""
        names = _shade_names()[: self._colours.shape[1]]
        shades = tuple(place for place, name in enumerate(names) if colour in lexicon.concepts[name].lineage)
        if shades not in self._shares:
            chosen = self._colours.take(np.array(shades, np.intp), axis=1)
            self._shares[shades] = np.einsum("is,is->i", chosen, chosen)
        return self._shares[shades]


def _shade_names() -> np.ndarray:
    shades = np.array([_WORDED.get(name, name) for name in COLOUR_NAMES])
    return np.where((shades == "charcoal") & (PALETTE[:, 0] < _BLACK_IN_A_STUDIO), "black", shades)


def _hue(colour: str, lexicon: Lexicon) -> str:
    """Blue for navy."""
    return [name for name in lexicon.concepts[colour].lineage if not lexicon.concepts[name].broad][-1]
