"""One message to a row of tokens, each knowing whether it is refused and which garment it describes."""

import re
from dataclasses import dataclass
from typing import Literal

from modiste.language.korean import content_stems
from modiste.language.lexicon import Concept, Lexicon
from modiste.language.text import HANGUL
from modiste.language.typos import mended

LOOKS = ("colour", "fabric", "detail")
SETTINGS = ("occasion", "season", "weather")
_DESCRIBING = (*LOOKS, "mood")
_JOINING = ("<and>", "<or>", "<comma>")
_NEW_SUBJECT = ("<stop>", "<comma>", "anything", "something", "everything")
_REACH = 4  # other words that a refusal reaches across: "don't want to wear any heels"

Stance = Literal["wanted", "refused", "allowed", "mentioned"]


@dataclass
class Token:
    name: str
    kind: str  # a kind of concept, or "word"
    concept: Concept | None = None
    touches: bool = False  # nothing but space lies between it and the token before
    topic: bool = False  # marked by the Korean topic particle
    stem: str | None = None  # of a word that carries meaning
    stance: Stance = "wanted"
    garment: Concept | None = None


def read_sentence(text: str, lexicon: Lexicon) -> list[Token]:
    """`text` is spelled."""
    tokens = _compounds(_tokens(mended(text, lexicon), lexicon))
    _bind(tokens)
    for at, token in enumerate(tokens):
        if token.name in ("<no>", "<too>", "<dont mind>"):
            _turn(_following(tokens, at), "allowed" if token.name == "<dont mind>" else "refused")
        elif token.name == "<like>" and at:
            tokens[at - 1].stance = "mentioned"
        elif token.name in ("<not that>", "<bother>", "<fine>"):
            _turn(_preceding(tokens, at), "allowed" if token.name == "<fine>" else "refused")
    return tokens


def _tokens(text: str, lexicon: Lexicon) -> list[Token]:
    stems = dict(content_stems(text)) if HANGUL.search(text) else {}
    tokens, done = [], 0
    for start, end, phrase in (*lexicon.find(text), (len(text), len(text), None)):
        if phrase and not phrase.concept:
            continue
        for word in re.compile(r"\S+").finditer(text, done, start):
            found = [stems[at] for at in range(*word.span()) if at in stems] if HANGUL.match(word[0]) else [word[0]]
            if found or text[word.start() - 1] == " ":  # else it is the ending of a concept's word
                tokens += [Token(word[0], "word", stem=stem) for stem in found] or [Token(word[0], "word")]
        if phrase and (concept := phrase.concept):
            touches, topic = not text[done:start].strip(), text[end : end + 2] in ("은 ", "는 ")
            tokens.append(Token(concept.name, concept.kind, concept, touches, topic))
        done = end
    return tokens


def _compounds(tokens: list[Token]) -> list[Token]:
    """A "shirt dress" is one garment, and a "turtleneck top" is a turtleneck."""
    kept: list[Token] = []
    for token in tokens:
        last = kept[-1] if kept else None
        if last and last.concept and token.touches and last.kind == token.kind == "garment":
            if token.name not in last.concept.lineage:
                last.name, last.concept = token.name, token.concept
        else:
            kept.append(token)
    return kept


def _bind(tokens: list[Token]) -> None:
    """A word describes the garment that ends its phrase ("black jeans"), else the one before it ("jeans in black")."""
    ahead: Concept | None = None
    topics = [at for at, token in enumerate(tokens) if token.topic and token.kind == "garment"]
    for at in reversed(range(len(tokens))):
        token = tokens[at]
        if token.kind == "garment":
            ahead = None if at in topics[1:] else token.concept  # 상의는 얇고 외투는...: the top is the thin one
        elif token.kind == "grammar" and token.name not in ("<not that>", "<bother>", "<nothing>"):
            pair = tokens[at - 1 : at + 2 : 2] if at else []
            if token.name not in _JOINING or len(pair) < 2 or any(side.kind not in LOOKS for side in pair):
                ahead = None
        elif token.kind not in SETTINGS:
            token.garment = ahead
    behind: Concept | None = None
    for at, token in enumerate(tokens):
        after_look = tokens[at - 1].kind in LOOKS
        if token.kind == "garment":
            behind = token.concept
        elif token.name in _NEW_SUBJECT or token.kind in SETTINGS or (token.name in _JOINING and not after_look):
            behind = None
        elif token.kind != "grammar" and not token.garment:
            token.garment = behind


def _following(tokens: list[Token], marker: int) -> list[Token]:
    """What "no" covers: one phrase, or a list of them."""
    covered: list[Token] = []
    rest, skipped = tokens[marker + 1 :], 0
    for at, token in enumerate(rest):
        if token.kind == "word":
            skipped += 1
            if skipped > _REACH:
                break
        elif token.name in _JOINING:
            if not covered or not _list_goes_on(token, covered[-1], rest[at + 1 :]):
                break
        elif token.kind == "grammar":
            if covered or token.name not in ("<in>", "<with>"):
                break
        elif token.kind in (*SETTINGS, "audience"):
            if not covered and at <= 1 and tokens[marker].name != "<too>":
                covered.append(token)
            break
        elif covered and covered[-1].kind == "garment" and rest[at - 1].name not in _JOINING:
            break
        else:
            covered.append(token)
            skipped = 0
    if tokens[marker].name == "<too>":
        return [token for token in covered if token.kind != "garment"]
    if not covered and rest and rest[0].kind == "word":
        return rest[:1]
    return covered


def _list_goes_on(joint: Token, last: Token, rest: list[Token]) -> bool:
    """It does in "no heels, boots or flats", but not in "no heels, a red dress" or "no heels, flats please"."""
    if joint.name == "<or>":
        return True
    if not rest or rest[0].kind != last.kind:
        return False
    closing = next((token.name for token in rest if token.kind in ("grammar", "word") and token.name != "<comma>"), "")
    return joint.name == "<and>" or closing in ("<or>", "<and>")


def _preceding(tokens: list[Token], marker: int) -> list[Token]:
    """What a Korean negation covers: the phrase or list before it."""
    if tokens[marker].name == "<bother>" and any(t.name == "<not that>" for t in tokens[marker + 1 : marker + 2]):
        return []  # 불편하지 않은, "not uncomfortable"
    covered: list[Token] = []
    for skipped, token in enumerate(reversed(tokens[:marker])):
        if token.kind == "word" and not covered and skipped < 2:
            if token.stem and skipped == 0 and len(token.stem) > 1:
                return [token]
        elif token.name in _JOINING and covered:
            continue
        elif token.kind in ("occasion", "season") and skipped == 0:
            return [token]
        elif token.kind not in (*_DESCRIBING, "garment"):
            break
        elif not covered or token.kind == covered[0].kind != "mood" or (covered[0].kind == "garment"):
            covered.insert(0, token)
        else:
            break
    return covered


def _turn(covered: list[Token], stance: Stance) -> None:
    """In "no black shoes" it is black that is refused, and shoes are only mentioned."""
    described = False
    for token in covered:
        if token.stance == "wanted":
            token.stance = "mentioned" if token.kind == "garment" and described else stance
        described = token.kind in _DESCRIBING and token.garment is not None
