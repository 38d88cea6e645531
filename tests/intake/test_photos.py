"""Every request here goes to a server that the test starts."""

import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from modiste.images import open_photo


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("image", "kind", "colour"),
    [
        (Image.new("RGBA", (8, 8), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("LA", (8, 8), (0, 0)), "PNG", (255, 255, 255)),
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG", (255, 0, 0)),
        (Image.fromarray(np.full((40, 40), 32_896, np.uint16)), "PNG", (128, 128, 128)),
        (Image.fromarray(np.full((40, 40), 32_896, ">u2")), "TIFF", (128, 128, 128)),
        (Image.new("RGB", (8, 8), "blue"), "WEBP", (0, 0, 255)),
        (Image.new("RGB", (8, 8), "blue"), "AVIF", (0, 0, 255)),
    ],
)
def test_colours_come_out_right(image, kind, colour):
    assert open_photo(saved(image, kind), side=8).getpixel((4, 4)) == pytest.approx(colour, abs=4)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_a_rotated_photo_comes_out_upright(kind):
    image, exif = Image.new("RGB", (64, 32), "white"), Image.Exif()
    image.paste("black", (0, 0, 32, 32))
    exif[0x0112] = 6  # turn it clockwise
    upright = open_photo(saved(image, kind, exif=exif), side=32)
    assert upright.size == (16, 32)
    assert upright.getpixel((8, 4))[0] < 30 < 220 < upright.getpixel((8, 28))[0]


@pytest.fixture
def photos(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for number in range(6):
        Image.new("RGB", (4, 4), (number, 0, 0)).save(folder / f"{number}.png")
    return folder


@pytest.fixture
def linked(shop, photos, save):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=photos)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        rows = "".join(f"i{n},http://127.0.0.1:{server.server_port}/{n}.png\n" for n in range(7))
        report = shop.import_files(save("item_id,image\n" + rows))
        assert report.photos_to_fetch == 7 and "modiste photos" in report.notes[-1]
        yield shop
        server.shutdown()


def test_a_folder_gives_photos_by_image_then_id(shop, photos, save):
    report = shop.import_files(save("item_id,image\na,1.png\n2,\nb,lost.png\n"), photos=photos)
    assert report.changes["photos"].added == 2 and "lost.png" in report.notes[0]
    assert not shop.import_files(photos=photos).changed
    shop.update_items({"item_id": "a", "image": "new.png"})
    assert shop.status().photos == 1


def test_private_addresses_are_refused_by_default(linked):
    assert linked.fetch_photos().photos_to_fetch == 7


def test_an_interrupted_fetch_goes_on_where_it_stopped(linked):
    def interrupt(_stage, done, _total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        linked.fetch_photos(workers=1, allow_private=True, progress=interrupt)
    assert linked.status().photos == 3
    report = linked.fetch_photos(allow_private=True)
    assert (report.changes["photos"].added, report.photos_to_fetch, linked.status().photos) == (3, 1, 6)
    assert "6.png" in report.notes[0]
