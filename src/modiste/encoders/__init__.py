"""Photos and text to vectors."""

from modiste.encoders.content import ContentEncoder
from modiste.encoders.person import Region, split_person
from modiste.encoders.photos import PhotoEncoder, encode_photos, load_photo_encoder, photo_encoder_name

__all__ = [
    "ContentEncoder",
    "PhotoEncoder",
    "Region",
    "encode_photos",
    "load_photo_encoder",
    "photo_encoder_name",
    "split_person",
]
