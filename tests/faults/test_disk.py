"""A full disk, a power cut and damaged files."""

import os
import stat
from pathlib import Path

import polars as pl
import pytest

from modiste import Shop
from modiste.errors import BadFileError, StoreError
from tests.faults.mishaps import listed, names_in, no_file_over, on_sqlite, on_unix


def photos_in(shop):
    return [path for path in shop.folder.glob("photos/**/*") if path.is_file()]


@on_unix
@on_sqlite
@pytest.mark.parametrize("room", [100_000, 4_000_000], ids=["for the rows", "for a photo"])
def test_an_import_with_no_room_changes_nothing_and_gives_its_space_back(trained, feed, room):
    photos = feed / "photos" if room > 1_000_000 else None
    with no_file_over(room), pytest.raises(StoreError, match=r"Nothing was changed.*free space"):
        trained.import_files(*feed.glob("*.csv"), photos=photos)
    assert (trained.status().items, trained.status().events, photos_in(trained)) == (25, 40, [])
    assert trained.import_files(*feed.glob("*.csv"), photos=photos).changes["items"].added == 2000


@on_unix
@on_sqlite
@pytest.mark.parametrize("room", [200, 50_000], ids=["for the model", "for the switch"])
def test_a_training_with_no_room_leaves_the_last_model_and_no_litter(trained, room):
    before = listed(trained)
    with no_file_over(room), pytest.raises(StoreError, match=r"disk space|free space"):
        trained.train()
    assert listed(trained) == before and names_in(trained.folder / "models") == ["1"]


@on_unix
@pytest.mark.parametrize("room", [0, 40_000, 400_000, 4_000_000])
def test_a_first_import_with_no_room_leaves_no_shop(shop, feed, room):
    with no_file_over(room), pytest.raises(StoreError, match="free space"):
        shop.import_files(*feed.glob("*.csv"), photos=feed / "photos")
    assert not shop.folder.exists()


@on_unix
def test_a_temporary_folder_with_no_room_is_named(shop, feed):
    pl.read_csv(feed / "items.csv").write_parquet(feed / "items.parquet")
    with no_file_over(100), pytest.raises(BadFileError, match="TMPDIR"):
        shop.import_files(feed / "items.parquet")


def test_a_failed_first_import_leaves_no_shop_and_spares_what_was_there(tmp_path, database_url, feed):
    (feed / "events.csv").write_text("user_id,item_id,kind\nann,n1,sniffed\n")
    before = sorted(tmp_path.rglob("*"))
    for folder in (tmp_path / "new", feed):
        with Shop(folder, database_url=database_url) as shop, pytest.raises(BadFileError, match="sniffed"):
            shop.import_files(*feed.glob("*.csv"), photos=feed / "photos")
    assert sorted(tmp_path.rglob("*")) == before


def test_a_failed_first_import_spares_a_shop_that_another_has_opened(shop, feed):
    def fail(*_):
        other.status()
        raise KeyboardInterrupt

    with Shop(shop.folder) as other:
        with pytest.raises(KeyboardInterrupt):
            shop.import_files(feed / "items.csv", photos=feed / "photos", progress=fail)
        other.record({"user_id": "ann", "item_id": "a"})
    assert shop.status().events == 1


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="needs /proc")
def test_every_file_is_on_the_disk_before_it_is_acknowledged(shop, feed, monkeypatch):
    flushed, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: (flushed.add(Path(f"/proc/self/fd/{file}").readlink()), fsync(file)))
    (feed / "words.toml").write_text('[garment]\nsneakers = { en = "tackies" }\n')
    shop.import_files(feed / "items.csv", feed / "words.toml", photos=feed / "photos")
    shop.train(model="popular", compatibility="style-distance", photo_encoder="builtin")
    ours = {path for path in shop.folder.rglob("*") if not path.name.startswith(("shop.sqlite", "training.lock"))}
    assert {shop.folder.parent, shop.folder, *ours} <= flushed


@on_unix
def test_a_new_shop_is_its_owners_alone(shop):
    shop.record({"user_id": "ann", "item_id": "a"})
    assert stat.S_IMODE(shop.folder.stat().st_mode) == 0o700


def flip_the_last_byte(path):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 0x40]))


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: os.truncate(path, 0), flip_the_last_byte])
def test_damage_to_any_file_of_a_model_is_refused(own_shop, damage):
    for path in list((own_shop.folder / "models" / "1").iterdir()):
        content = path.read_bytes()
        damage(path)
        with pytest.raises(StoreError, match=r"(?s)damaged.*Train again, or roll back"):
            own_shop.recommend()
        path.write_bytes(content)
    assert len(own_shop.recommend()) == 10


def test_a_loaded_model_outlives_its_files(own_shop):
    before = own_shop.recommend(user="shopper-0001")
    for path in (own_shop.folder / "models" / "1").iterdir():
        path.write_bytes(b"\x7f" * path.stat().st_size)
    assert own_shop.recommend(user="shopper-0001") == before


@on_sqlite
def test_a_command_falls_back_on_the_last_good_model(trained, caplog):
    before = listed(trained)
    trained.train()
    flip_the_last_byte(trained.folder / "models" / "2" / "model.content.words.indices.npy")
    assert listed(trained) == before
    assert "Model 1 goes on answering" in caplog.text and "Train again" in caplog.text


def test_importing_a_photo_again_mends_it(shop, feed):
    shop.import_files(feed / "items.csv", photos=feed / "photos")
    whole = {path: path.read_bytes() for path in photos_in(shop)}
    flip_the_last_byte(min(whole))
    shop.import_files(photos=feed / "photos")
    assert {path: path.read_bytes() for path in photos_in(shop)} == whole


@on_sqlite
@pytest.mark.parametrize(("name", "text"), [("words.toml", "[garment"), ("sizes.toml", "one_size = 1")])
def test_a_wrong_file_of_words_never_reaches_the_shop(trained, tmp_path, name, text):
    before = listed(trained)
    (tmp_path / name).write_text(text)
    with pytest.raises(BadFileError, match=name):
        trained.import_files(tmp_path / name)
    assert listed(trained) == before
