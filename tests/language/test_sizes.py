import pytest

from modiste.errors import BadFileError, BadValueError
from modiste.language import SIZE_CHART, load_size_chart


def fitting(labels, sizes, slot="top", audience="women", chart=None):
    fits = (chart or load_size_chart()).fits(labels, sizes, slot=slot, audience=audience)
    return [label for label, fit in zip(labels, fits, strict=True) if fit]


@pytest.mark.parametrize(
    ("size", "slot", "audience", "fit", "unfit"),
    [
        ("xl", "top", "women", ["X-Large", "X Large", "XLarge", "L/XL", "UK 20"], ["Large", "XX-Large", "2XL"]),
        ("2XL", "top", "men", ["XX Large", "XXL", "56"], ["XL", "2"]),
        ("M", "top", "women", ["Medium", "S/M", "S-M", "8", "German 38", "66"], ["S", "4", "French 38"]),
        ("UK 10", "one-piece", "women", ["US 6", "EU 36", "Italian 42", "S"], ["10", "UK 8", "EU 38"]),
        ("M", "outer", "men", ["Italian 48", "100"], ["Italian 44", "8"]),
        ("32", "bottom", "men", ["W32 L34", "32/34", "32x30", "32W 30L", "M", "48"], ["33", "34/32", "L"]),
        ("EU 38", "shoes", "women", ["38", "US 8", "UK 5", "250", "38/39"], ["38 1/2", "38.5", "41"]),
        ("US 8", "shoes", "men", ["41", "260mm"], ["38"]),
        ("41.5", "shoes", "men", ["41 1/2", "41½", "41,5"], ["41", "42"]),
        ("6 years", "top", "children", ["116", "5-6Y"], ["128", "7-8Y"]),
        ("85", "accessory", "men", ["85", "85 cm"], ["90"]),
        ("34B", "none", "women", ["34b"], ["34C", "34"]),
        ("M", "top", "anyone", ["One Size", "O/S", "FREE", None, ""], ["?L", "XS"]),
    ],
)
def test_what_fits(size, slot, audience, fit, unfit):
    assert fitting(fit + unfit, size, slot, audience) == fit


def test_several_sizes_or_none():
    assert fitting(["S", "M", "L"], ["S", "L"]) == ["S", "L"]
    assert fitting(["S", "M"], []) == ["S", "M"]


def test_a_blank_size_is_refused():
    with pytest.raises(BadValueError, match="sizes"):
        fitting(["S"], " ")


def test_a_shop_edits_the_chart(tmp_path):
    path = tmp_path / "sizes.toml"
    path.write_text(SIZE_CHART.read_text("utf-8").replace('["US", "waist", "EU", "KR"]', '["UK"]'), "utf-8")
    assert fitting(["6", "10"], "EU 36", chart=load_size_chart(path)) == ["10"]
    path.write_text(SIZE_CHART.read_text("utf-8").replace('["XS", 34, 34,', '["XS", 34,'), "utf-8")
    with pytest.raises(BadFileError, match="one cell for each column"):
        load_size_chart(path)
