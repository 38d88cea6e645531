"""Pictures of outfits and of the style map."""

from modiste.pictures.cut_outs import cut_out
from modiste.pictures.looks import Look, Piece, draw_outfits
from modiste.pictures.maps import draw_map
from modiste.pictures.page import BOARD

__all__ = ["BOARD", "Look", "Piece", "cut_out", "draw_map", "draw_outfits"]
