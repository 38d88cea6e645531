import numpy as np
import pytest

from modiste.language import USES, RequestIndex, load_lexicon, match_brief, parse_request, read_traits, score_outfits
from tests.language.shelves import catalog

ITEMS = {
    "black jeans": "Black jeans",
    "white jeans": {"title": "White jeans", "description": "Also available in black. No stripes."},
    "black shirt": "Black shirt",
    "white shirt": "White striped shirt",
    "heels": "Black stiletto pumps",
    "heeled boots": "Block heel ankle boots",
    "sneakers": {"title": "White sneakers", "description": "Lovely with jeans."},
    "parka": "Men's padded parka",
    "gown": "Red silk evening dress with a peplum",
    "bikini": "Bikini top",
    "korean": {"category": "blouse", "moods": "로맨틱한|귀여운", "colours": "분홍색", "features": "비침 없음"},
    "cute": {"title": "Skirt", "mood": "cute|romantic"},
    "edgy": {"title": "Skirt", "mood": "edgy"},
}
NUMBER = {name: number for number, name in enumerate(ITEMS)}
LEXICON = load_lexicon()


def index_of(items):
    return RequestIndex.build(items, read_traits(items, LEXICON), LEXICON)


@pytest.fixture(scope="module")
def index():
    return index_of(catalog(*ITEMS.values()))


def match(index, text):
    return match_brief(index, parse_request(text, LEXICON), LEXICON)


def where(mask):
    return {name for name, number in NUMBER.items() if mask[number]}


def scores(index, text, *outfits):
    numbered = [[NUMBER[name] for name in outfit] for outfit in outfits]
    return score_outfits(index, parse_request(text, LEXICON), numbered, LEXICON)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("black jeans", "black jeans"),
        ("흰색 운동화", "sneakers"),
        ("something pink", "korean"),
        ("a peplum", "gown"),
        ("a gala", "gown"),
        ("it is snowing", "parka"),
    ],
)
def test_the_best_item(index, text, best):
    assert match(index, text).fit.argmax() == NUMBER[best]


@pytest.mark.parametrize(
    ("text", "ruled_out"),
    [
        ("", set()),
        ("anything but black", {"black jeans", "black shirt", "heels"}),
        ("no black shoes", {"heels"}),
        ("no black sneakers", set()),
        ("no heels", {"heels", "heeled boots"}),
        ("no jeans", {"black jeans", "white jeans"}),
        ("no stripes, nothing sheer", {"white shirt"}),
        ("no peplum", {"gown"}),
        ("for women", {"parka"}),
        ("for the office", {"bikini"}),
        ("the beach", {"parka", "heeled boots"}),
        ("boots for summer", {"parka"}),
    ],
)
def test_what_is_ruled_out(index, text, ruled_out):
    assert where(match(index, text).ruled_out) == ruled_out


def test_named_garments_bind_their_slot(index):
    found = match(index, "black jeans for the beach")
    assert where(~found.obeys & ~found.ruled_out) == {"white jeans", "cute", "edgy", "gown"}
    assert [USES[use] for use in found.uses] == ["everyday", "swim"]


def test_colours_count_on_the_garment_that_they_describe(index):
    right, swapped = scores(
        index, "black jeans and a white shirt", ["black jeans", "white shirt"], ["white jeans", "black shirt"]
    )
    assert right > swapped


def test_an_outfit_of_one_mood_beats_a_mixed_one(index):
    alike, mixed = scores(index, "", ["korean", "cute"], ["korean", "edgy"])
    assert alike > mixed == 0


def test_a_score_does_not_depend_on_the_other_outfits(index):
    outfits = [["gown", "heels"], [], ["korean", "cute", "sneakers"], ["parka"], []]
    text = "a romantic red dress for a date, no sneakers"
    together = scores(index, text, *outfits)
    assert together.tolist() == [scores(index, text, outfit)[0] for outfit in outfits]
    assert np.allclose(together, match(index, text).score([[NUMBER[name] for name in o] for o in outfits]))
    assert len(scores(index, text)) == 0


def test_the_evidence_is_what_was_met(index):
    found = match(index, "black jeans and a white shirt")
    assert [str(wish) for wish in found.met([NUMBER["black jeans"]])] == ["black jeans", "jeans"]
    assert [str(wish) for wish in found.met([NUMBER["black shirt"]])] == ["shirt"]


def test_items_added_or_changed_later(index):
    items = catalog("Green jeans", "Blue jeans")
    rows = index.rows_for(items, read_traits(items, LEXICON), LEXICON)
    grown = index.with_rows(np.int32([0, len(index)]), rows)
    assert match(grown, "green jeans").fit.argmax() == 0
    assert match(grown, "blue jeans").fit.argmax() == len(index)
    assert (match(grown, "black shirt").fit[1:-1] == match(index, "black shirt").fit[1:]).all()


@pytest.mark.parametrize("text", ["black jeans, no heels", "a romantic winter wedding", "peplum for men", "not white"])
def test_an_item_is_matched_among_others_as_it_is_alone(index, text):
    match(index, text)  # so that the edit below meets items that are sorted already
    items = catalog("White peplum shirt", "Black jeans", "Black jeans")
    rows = index.rows_for(items, read_traits(items, LEXICON), LEXICON)
    edited = index.with_rows(np.int32([0, 4, len(index)]), rows)
    for some in (index, edited, index.take(np.tile(np.arange(len(index), dtype=np.int32), 3))):
        together, alone = match(some, text), [match(some.take(np.int32([n])), text) for n in range(len(some))]
        assert together.fit.tolist() == pytest.approx([one.fit[0] for one in alone])
        assert together.ruled_out.tolist() == [one.ruled_out[0] for one in alone]
    assert len(together.evidence.examples) <= len(index)


@pytest.mark.parametrize("rows", [[], [{}]])
def test_a_catalog_with_no_words(rows):
    assert match(index_of(catalog(*rows)), "a red peplum dress").fit.tolist() == [0] * len(rows)
