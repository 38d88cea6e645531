import zipfile

import pytest

from modiste.errors import BadFileError
from modiste.formats import PhotoSource, photos

NAMES = ["shots/007.JPG", "shots/blue tee.webp", "a/front.png", "b/front.png", "notes.txt", "__MACOSX/._x.jpg"]


@pytest.fixture(params=["folder", "zip"])
def source(request, tmp_path):
    if request.param == "zip":
        with zipfile.ZipFile(tmp_path / "photos", "w") as archive:
            for name in NAMES:
                archive.writestr(name, name)
    else:
        for name in NAMES:
            (tmp_path / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "photos" / name).write_text(name)
    with PhotoSource(tmp_path / "photos") as opened:
        yield opened


@pytest.mark.parametrize(
    ("item", "image", "name"),
    [
        ("007", None, "shots/007.JPG"),
        ("7", None, None),
        ("007", "missing.jpg", "shots/007.JPG"),
        ("x", "https://cdn.example.com/files/blue%20tee.webp?v=1", "shots/blue tee.webp"),
        ("x", "C:\\pictures\\b\\front.png", "b/front.png"),
        ("x", "front.png", None),
        ("x", "c/front.png", None),
        ("notes", "notes.txt", None),
    ],
)
def test_find(source, item, image, name):
    assert source.find(item, image) == name
    assert name is None or source.read(name) == name.encode()


def test_nothing_outside_is_read(tmp_path):
    (tmp_path / "photos").mkdir()
    (tmp_path / "secret.jpg").write_text("secret")
    (tmp_path / "photos/link.jpg").symlink_to(tmp_path / "secret.jpg")
    (tmp_path / "photos/up").symlink_to(tmp_path)
    with PhotoSource(tmp_path / "photos") as source:
        for name in ("../secret.jpg", str(tmp_path / "secret.jpg"), "link.jpg", "up/secret.jpg"):
            assert source.find("secret", name) is None
            with pytest.raises(BadFileError):
                source.read(name)


def test_a_photo_over_the_limit_is_refused(source, monkeypatch):
    monkeypatch.setattr(photos, "MAX_PHOTO_BYTES", 5)
    with pytest.raises(BadFileError, match="over the limit"):
        source.read("a/front.png")


def test_a_zip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(photos, "_FREE_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.jpg", bytes(2_000_000))
    with pytest.raises(BadFileError, match="unpacks"):
        PhotoSource(tmp_path / "bomb.zip")
