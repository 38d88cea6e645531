"""Other people's files to our tables."""

from modiste.formats.export import write_table
from modiste.formats.fascode import RankedDialogue, read_ranked_dialogues
from modiste.formats.fetch import fetch_photos
from modiste.formats.options import ReadNotes, ReadOptions
from modiste.formats.photos import PhotoSource
from modiste.formats.reading import read_files, read_records

__all__ = [
    "PhotoSource",
    "RankedDialogue",
    "ReadNotes",
    "ReadOptions",
    "fetch_photos",
    "read_files",
    "read_ranked_dialogues",
    "read_records",
    "write_table",
]
