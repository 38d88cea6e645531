"""A shop as of one moment, with its items encoded."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from modiste.content import Content, Numbers
from modiste.encoders import ContentEncoder
from modiste.encoders.builtin import BuiltinEncoder
from modiste.errors import NotReadyError
from modiste.events import Log
from modiste.language import Lexicon, Traits, fill_from_neighbours, read_traits
from modiste.language.meanings import MOST_DIALOGUES
from modiste.live import Live, State
from modiste.model.photo_vectors import PhotoVectors, choose_photo_source, photo_vectors
from modiste.model.seen_colours import with_seen_colours
from modiste.model.shop_words import shop_lexicon
from modiste.progress import Progress, silent
from modiste.settings import Settings
from modiste.store.conversations import read_dialogues
from modiste.store.database import Database
from modiste.store.events import read_log
from modiste.store.files import WORDS_FILE
from modiste.store.keyed import read_outfits
from modiste.store.shoppers import read_shoppers
from modiste.training.earlier import Earlier
from modiste.turns import Line


@dataclass(frozen=True)
class Snapshot:
    """Nothing but `log` and the outfits depends on what shoppers did, so an evaluation can swap those for a split."""

    state: State
    log: Log
    shopper_count: int
    outfits: Sequence[Numbers]
    rejected_outfits: Sequence[Numbers]
    lexicon: Lexicon
    photo_source: str | None
    encoder: ContentEncoder
    content: Content
    traits: Traits
    notes: list[str]
    conversations: Sequence[Sequence[Line]] = ()


def take_snapshot(
    database: Database,
    live: Live,
    settings: Settings,
    progress: Progress = silent,
    ray: str | None = None,
    earlier: Earlier | None = None,
) -> Snapshot:
    with database.reading() as connection:
        state = live.state_in(connection)
        log, shopper_count = read_log(connection, read_shoppers(connection))
        outfits, rejected = read_outfits(connection, rejected=False), read_outfits(connection, rejected=True)
        talks = list(read_dialogues(connection, most=MOST_DIALOGUES))
    items = state.catalog.frame
    if items.is_empty():
        raise NotReadyError("The shop has nothing to learn from. Import items or events first.")
    source = choose_photo_source(database, items, settings)
    numbers = np.arange(len(items), dtype=np.int32)
    photos = photo_vectors(database, items, numbers, source, settings.device, progress, ray)
    lexicon, own_words = shop_lexicon(database.folder), [path.read_bytes() for path in database.folder.glob(WORDS_FILE)]
    encoder, content, traits = (earlier or Earlier()).part(
        "items",
        (items, photos, own_words),
        lambda model: (model.encoder, model.content, model.traits),
        lambda: _described(items, photos, lexicon),
    )
    notes = _content_notes(state, source, photos, content, settings)
    return Snapshot(
        state, log, shopper_count, outfits, rejected, lexicon, source, encoder, content, traits, notes, talks
    )


def _described(items: pl.DataFrame, photos: PhotoVectors, lexicon: Lexicon) -> tuple[ContentEncoder, Content, Traits]:
    encoder = ContentEncoder.fit(items, photos.vectors, photos.present)
    content = encoder.encode(items, photos.vectors, photos.present)
    read = with_seen_colours(read_traits(items, lexicon), items, content, lexicon)
    return encoder, content, fill_from_neighbours(read, content)


def _content_notes(
    state: State, source: str | None, photos: PhotoVectors, content: Content, settings: Settings
) -> list[str]:
    notes = []
    if not content.words.shape[1]:
        notes.append("Items have no words. Import a catalog with titles or categories, for outfits and for new items.")
    if source is None:
        notes.append("There are no photos. Import some to search by photo and to learn from how things look.")
    elif source == BuiltinEncoder.name and settings.photo_encoder is None:
        notes.append(
            "Photos were read by the built-in colour and shape descriptor. The vision extra adds a pretrained network, "
            "which also sees cut, fabric and style. Install modiste with it, as in a clone: pip install '.[vision]'"
        )
    if len(photos.broken):
        examples = ", ".join(state.catalog.ids[item] for item in photos.broken[:5])
        notes.append(
            f"Photos that cannot be read: {len(photos.broken):,} (of {examples}). Their items go by their words."
        )
    return notes
