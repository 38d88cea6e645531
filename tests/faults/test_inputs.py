"""Photos and exports that are damaged or hostile."""

import io
import json
import random
from contextlib import suppress

import pytest
from PIL import ExifTags, Image, ImageOps

from modiste import Shop
from modiste.errors import BadFileError, BadValueError
from modiste.images import PHOTO_FORMATS, open_photo
from tests.faults.mishaps import on_unix

PICTURE = Image.frombytes("RGB", (10, 12), random.Random(0).randbytes(360))


def saved(image, form, orientation=1):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: orientation, ExifTags.Base.Make: "camera"})
    image.save(buffer := io.BytesIO(), form, exif=exif.tobytes())
    return buffer.getvalue()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", PHOTO_FORMATS)
def test_a_damaged_photo_raises_only_our_error(form):
    chance, whole, readable = random.Random(0), saved(PICTURE, form, 6), 0
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        with suppress(BadFileError):
            readable += open_photo(bytes(damaged)).mode == "RGB"
    assert 0 < readable < 150


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_every_orientation_is_as_pillow_has_it(form):
    for photo in (saved(PICTURE, form, orientation) for orientation in range(1, 9)):
        assert open_photo(photo).tobytes() == ImageOps.exif_transpose(Image.open(io.BytesIO(photo))).tobytes()


@pytest.mark.parametrize("size", [(8001, 8000), (1, 65_536)])
def test_a_photo_just_past_a_limit_is_refused(size):
    with pytest.raises(BadFileError, match="over the limit"):
        open_photo(saved(Image.new("1", size), "PNG"))


@pytest.fixture
def exported(tmp_path):
    with Shop(tmp_path / "first") as first:
        first.update_items({"item_id": "a", "title": "Tee"})
        first.export(tmp_path / "export")
    return tmp_path / "export"


@on_unix
@pytest.mark.parametrize(("name", "target"), [("more.csv", "feed/items.csv"), ("photos", "feed/photos")])
def test_no_link_leads_out_of_an_export(shop, exported, feed, tmp_path, name, target):
    (exported / name).symlink_to(tmp_path / target)
    with pytest.raises(BadFileError, match="leads out"):
        shop.import_files(exported)


def test_an_export_that_a_file_manager_has_seen_is_imported(shop, exported):
    for name in (".DS_Store", "Thumbs.db"):
        (exported / name).write_bytes(b"\0\0\0\1")
    assert shop.import_files(exported).changes["items"].added == 1


@pytest.mark.parametrize(
    "damage",
    [{"rules": [{"kind": "pin", "item_id": "a"}]}, {"erasures": {"a": 2**63}}, {"aliases": {"a\0": "b"}}],
    ids=["rule", "time", "zero"],
)
def test_a_damaged_manifest_is_refused(shop, exported, damage):
    manifest = exported / "modiste-shop.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | damage))
    with pytest.raises(BadFileError, match="damaged"):
        shop.import_files(exported)


def test_an_item_has_a_limit_of_skus(shop):
    with pytest.raises(BadValueError, match="limit of 2,048 SKUs"):
        shop.update_items({"item_id": "a", "sku": f"a-{n}"} for n in range(2049))


def test_a_catalog_may_have_times_and_no_prices(shop, tmp_path):
    (tmp_path / "items.csv").write_text("item_id,title,updated_at\na,Tee,2024-01-31\n")
    shop.import_files(tmp_path / "items.csv")
    assert shop.item("a").title == "Tee"
