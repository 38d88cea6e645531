import polars as pl
import pytest

from modiste.errors import BadFileError
from modiste.language import load_lexicon, parse_request, read_traits
from modiste.language.text import spell
from tests.language.shelves import catalog


def extended(tmp_path, text):
    (tmp_path / "words.toml").write_text(text, "utf-8")
    return load_lexicon(tmp_path / "words.toml")


def test_a_shop_adds_concepts_and_words(tmp_path):
    lexicon = extended(
        tmp_path,
        """
        [garment]
        hanbok = { is = "gown", ko = "한복" }
        sneakers = { en = "kicks" }
        dress = { en = ["jumper"] }
        """,
    )
    traits = read_traits(catalog("개량 한복", "White kicks", "Cord jumper", "Trainers"), lexicon)
    assert traits.garment.tolist() == ["hanbok", "sneakers", "dress", "sneakers"]
    assert traits.formality[0] == 4
    assert parse_request("no kicks", lexicon).refusals[0].name == "sneakers"
    assert "hanbok" not in load_lexicon().concepts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[garment", "TOML"),
        ("[garments]", "not a section"),
        ('[garment]\nx = "y"', "must be a table"),
        ('[garment]\nx = { slot = "head" }', "slot cannot be"),
        ('[garment]\nx = { en = "y" }', "has no slot"),
        ('[garment]\nx = { is = "nonsuch" }', "nonsuch"),
        ("[mood]\nx = { formality = 9 }", "from 0 to 4"),
        ("[mood]\nx = { en = 3 }", "list of words"),
        ('[mood]\nx = { english = "y" }', "not a key"),
        ('[mood]\nblack = { en = "y" }', "already a colour"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, cause):
    with pytest.raises(BadFileError, match=cause):
        extended(tmp_path, text)


def test_one_text_and_a_column_are_read_alike():
    lexicon = load_lexicon()
    texts = [" ".join(list(lexicon.phrases)[start::97]) for start in range(97)]
    column = pl.select(lexicon.found_in(pl.lit(pl.Series(texts)))).to_series().to_list()
    assert column == [[text[start:end] for start, end, _ in lexicon.find(text)] for text in spell(texts)]
    assert all(column)


def test_every_concepts_name_means_that_concept():
    lexicon = load_lexicon()
    names = [name for name, concept in lexicon.concepts.items() if concept.kind != "grammar"]
    meant = [lexicon.phrases[form].concept.name for form in spell(names)]
    assert meant == names
