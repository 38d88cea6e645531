"""Hostile and damaged files end in a ModisteError, and in nothing else."""

import gzip
import io
import json
import random
import sys
import zipfile
from contextlib import suppress

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from modiste.errors import BadFileError, ModisteError
from modiste.formats import source

ENTITIES = '<!DOCTYPE r [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><r><item><id>&b;</id></item></r>'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(ENTITIES, "entities", id="entities"),
        pytest.param('<!DOCTYPE r [<!ATTLIST a href CDATA "x">]><r/>', "default attributes", id="defaults"),
        pytest.param("{'id': 1, 'a': [" + "1," * 500_000 + "]}", "1,000,000 characters", id="long literal"),
        pytest.param(
            json.dumps({"item_id": "a"} | {f"dim_{n}": [1, 2] for n in range(8)}),
            "finite numbers",
            id="list for a number",
        ),
        pytest.param("<a>" * 1000, "nested", id="deep xml"),
        pytest.param("[" * 100_000, "nested", id="deep json"),
        pytest.param('{"id": 1, "a": ' + "[" * 50 + "]" * 50 + "}", "nested", id="deep record"),
        pytest.param("{'id': " + "[" * 5000 + "}", "not valid", id="deep literal"),
        pytest.param("{'id': __import__('os').getpid()}", "not valid", id="code"),
        pytest.param("".join(f'{{"id": {n}, "k{n}": 1}}\n' for n in range(600)), "different keys", id="keys"),
        pytest.param("id," + ",".join(f"c{n}" for n in range(6000)), "columns", id="columns"),
        pytest.param("id," + ",".join(f"c{n}x" for n in range(4000)) + "\n1" * 9000, "fewer cells", id="sparse"),
    ],
)
def test_bombs_are_refused(read, content, message):
    with pytest.raises(BadFileError, match=message):
        read(content)


def test_packed_bombs_are_refused(read, monkeypatch):
    monkeypatch.setattr(source, "FREE_EXPANSION", 1000)
    text = "id,title\n" + "\n" * 2_000_000
    packed = [gzip.compress(text.encode())]
    for names in (["a.csv"], ["xl/workbook.xml", "xl/sheet.xml"]):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name in names:
                archive.writestr(name, text)
        packed.append(buffer.getvalue())
    for content in packed:
        with pytest.raises(BadFileError, match="unpacks"):
            read(content)


def test_a_sheet_with_one_far_cell_is_refused(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", 1)
    with pytest.raises(BadFileError, match="over the limit"):
        read(tmp_path / "far.xlsx")


def workbook(changes):
    """A small one, with some text of its XML replaced."""
    with xlsxwriter.Workbook(plain := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_column("A1", ["item_id", "Tee"])
    with zipfile.ZipFile(plain) as before, zipfile.ZipFile(changed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as after:
        for name in before.namelist():
            text = before.read(name).decode()
            for old, new in changes.items():
                text = text.replace(old, new)
            after.writestr(name, text)
    return changed.getvalue()


def parquet(frame):
    frame.write_parquet(buffer := io.BytesIO(), statistics=False)
    return buffer.getvalue()


def one_long_text_in_every_cell():
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>1</v></c></row>' for n in range(3, 100))
    return workbook({"Tee": "T" * 1_000_000, "</sheetData>": rows + "</sheetData>"})


@pytest.mark.skipif(sys.platform != "linux", reason="the decoder's memory is capped only on Linux")
@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: workbook({'uniqueCount="2"': 'uniqueCount="99999999999"'}), id="false count"),
        pytest.param(one_long_text_in_every_cell, id="shared text"),
        pytest.param(lambda: parquet(pl.select(user_id=pl.repeat(1, 5_000_000), item_id=1)), id="runs"),
        pytest.param(
            lambda: parquet(pl.select(id=pl.int_range(100), title=pl.lit("T" * 1_000_000, pl.Categorical))),
            id="dictionary",
        ),
    ],
)
def test_a_file_that_would_abort_or_swamp_its_decoder_is_refused(read, make):
    with pytest.raises(BadFileError, match=r"unpacks|far more memory"):
        read(make())


def test_a_cut_off_parquet_file_is_explained(read):
    with pytest.raises(BadFileError, match=r"cannot be read as Parquet \(.+\). Export it again"):
        read(parquet(pl.DataFrame({"item_id": ["a"]}))[:-9])


def test_a_line_may_reach_its_limit_and_not_pass_it(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_LINE", 100)
    monkeypatch.setattr("modiste.formats.delimited.BLOCK", 50)
    assert len(read(f"id,title\na,{'x' * 98}\n")["items"]) == 1
    with pytest.raises(BadFileError, match="limit of 100 characters"):
        read(f"id,title\na,{'x' * 99}\n")


def test_an_archive_of_objects_is_never_unpickled(read, tmp_path):
    np.savez(tmp_path / "v.npz", ids=np.array([object()]), vectors=np.ones((1, 2)))
    with pytest.raises(BadFileError, match="pickle"):
        read(tmp_path / "v.npz")


SAMPLES = [
    "sku,title,colour,sizes,price,hidden\nA,Tee,Red,S|M,9.50,no\nB,<b>Cap</b>,Tan,,12,yes\n",
    "user,item,kind,date,qty\nu,a,view,2024-01-31 09:30,1\nv,b,cart,31/01/2024,2\n",
    '{"outfit_id": "o", "items": ["a", "b"]}\n{"outfit_id": "p", "items": "a|c"}\n',
    '{"id": "a", "vector": [1, 2]}\n{"id": "b", "vector": [3, 4]}\n',
    "Handle,Title,Option1 Name,Option1 Value,Variant Price\ntee,Tee,Color,Red,9\ntee,,,Tan,9\n",
    "<rss><item><id>1</id><title>Tee</title><price>9 USD</price></item></rss>",
]
PIECES = [*',;\t\n"[]{}<>:-\0', "", "null", "1e999", "\\u0000", "\\ud800", "id", "é"]


@pytest.mark.parametrize("sample", range(len(SAMPLES)))
def test_damaged_files_raise_only_our_errors(read, sample):
    chance = random.Random(sample)
    readable = 0
    for _ in range(50):
        text = SAMPLES[sample]
        start = chance.randrange(len(text))
        with suppress(ModisteError):
            readable += bool(read(text[:start] + chance.choice(PIECES) + text[start + chance.randrange(6) :]))
    assert 0 < readable < 50
