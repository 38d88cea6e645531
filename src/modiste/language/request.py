"""A request, or a whole conversation, to a `Brief`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from modiste.catalog import Audience
from modiste.errors import BadValueError
from modiste.language.amounts import SIZE_MARK, take_budget, take_sizes
from modiste.language.brief import Brief, Wish
from modiste.language.lexicon import Lexicon
from modiste.language.sentence import LOOKS, SETTINGS, Token, read_sentence
from modiste.language.text import HANGUL, spell

MAX_REQUEST_LENGTH = 10_000  # characters, all turns together
MAX_TURNS = 200
MAX_WORDS = 60  # the latest unknown words that a brief keeps

Request = str | Sequence[tuple[str, str]]

_CLOTHES = ("outer", "top", "bottom", "one-piece")


def parse_request(request: Request, lexicon: Lexicon, *, earlier: Brief | None = None) -> Brief:
    """Later turns overrule earlier ones, and `earlier`. A stylist's proposal counts unless the shopper declines."""
    turns = _checked(request)
    brief = earlier or Brief()
    question: list[Token] = []
    amounts = [_amounts(text) for _, text in turns]
    for (speaker, raw), (budget, sizes, _), text in zip(turns, amounts, spell([a[2] for a in amounts]), strict=True):
        tokens = read_sentence(text, lexicon)
        if speaker == "stylist":
            question = tokens
            continue
        _bind_to_question(tokens, question)
        brief = _heard(_answered(brief, question, tokens, lexicon), tokens, lexicon)
        brief = replace(
            brief,
            budget=brief.budget if budget is None else budget,
            sizes=_with_sizes(brief.sizes, sizes, tokens),
            language="ko" if HANGUL.search(raw) else "en" if len(raw.split()) > 1 else brief.language,
        )
        question = []
    return _answered(brief, question, [], lexicon)


def _checked(request: Request) -> Sequence[tuple[str, str]]:
    turns = [("shopper", request)] if isinstance(request, str) else request
    if not isinstance(turns, Sequence) or len(turns) > MAX_TURNS:
        raise BadValueError("request", f"must be text, or a list of at most {MAX_TURNS} turns.")
    for turn in turns:
        paired = isinstance(turn, tuple | list) and len(turn) == 2 and isinstance(turn[1], str)
        if not paired or turn[0] not in ("shopper", "stylist"):
            raise BadValueError("request", 'each turn must be ("shopper", text) or ("stylist", text).')
    if (length := sum(len(text) for _, text in turns)) > MAX_REQUEST_LENGTH:
        raise BadValueError("request", f"has {length:,} characters. Shorten it to {MAX_REQUEST_LENGTH:,}.")
    return turns


def _amounts(text: str) -> tuple[float | None, list[list[str]], str]:
    budget, rest = take_budget(" ".join(text.lower().replace("\n", ". ").split()))
    return budget, *take_sizes(rest)


def _with_sizes(
    known: tuple[tuple[str, str], ...], named: list[list[str]], tokens: list[Token]
) -> tuple[tuple[str, str], ...]:
    new: list[tuple[str, str]] = []
    for sizes, mark in zip(named, (token for token in tokens if token.name == SIZE_MARK), strict=False):
        slots = [mark.garment.slot] if mark.garment else ["bottom"] if sizes[0].startswith("W") else _CLOTHES
        new += [(str(slot), size) for slot in slots for size in sizes]
    return (*(size for size in known if size[0] not in dict(new)), *dict.fromkeys(new))


def _wish(token: Token) -> Wish:
    if token.kind == "garment" and token.concept:
        return Wish(token.name, token.kind, slot=token.concept.slot)
    garment, slot = (token.garment.name, token.garment.slot) if token.garment else (None, None)
    return Wish(token.stem or token.name, token.kind, garment, slot)


def _with_stance(tokens: list[Token], stance: str) -> list[Wish]:
    said = (token for token in tokens if token.stance == stance and token.kind not in ("grammar", "audience", "word"))
    return list(dict.fromkeys(map(_wish, said)))


def _words(tokens: list[Token], stance: str, lexicon: Lexicon) -> list[Wish]:
    filler = {*lexicon.plain["filler"], SIZE_MARK}
    return [_wish(t) for t in tokens if t.stance == stance and t.stem and len(t.stem) > 1 and t.stem not in filler]


def _heard(brief: Brief, tokens: list[Token], lexicon: Lexicon) -> Brief:
    wanted, refused, allowed = (_with_stance(tokens, stance) for stance in ("wanted", "refused", "allowed"))
    refused += _words(tokens, "refused", lexicon)
    # "Actually a skirt is fine" lifts a refusal. With none to lift, it is a mild way to ask.
    wanted += [wish for wish in allowed if not any(_covers(refusal, wish, lexicon) for refusal in brief.refusals)]
    wishes = [old for old in brief.wishes if not any(_overrules(new, old, lexicon) for new in wanted)]
    refusals = [old for old in brief.refusals if not any(_covers(old, new, lexicon) for new in (*wanted, *allowed))]
    gone = {old.name for old in brief.garments if old not in wishes} | {
        wish.name for wish in refused if not wish.garment
    }
    kept = [old for old in (*wishes, *brief.words) if old.garment not in gone]
    kept = [wish for wish in kept if not any(_covers(refusal, wish, lexicon) for refusal in refused)]
    wanted = [wish for wish in wanted if wish not in refused]
    words = (*(wish for wish in kept if wish.kind == "word"), *_words(tokens, "wanted", lexicon))
    audiences = [t.concept.audience for t in tokens if t.concept and t.kind == "audience" and t.stance == "wanted"]
    return replace(
        brief,
        wishes=tuple(dict.fromkeys((*(wish for wish in kept if wish.kind != "word"), *wanted))),
        refusals=tuple(dict.fromkeys((*refusals, *refused))),
        words=tuple(dict.fromkeys(words))[-MAX_WORDS:],
        audience=cast(Audience, audiences[-1]) if audiences else brief.audience,
    )


def _bind_to_question(answer: list[Token], question: list[Token]) -> None:
    """Asked about shoes, "dark ones" means dark shoes."""
    subjects = [token.concept for token in question if token.kind == "garment"]
    if len({subject.slot for subject in subjects if subject}) == 1:
        for token in answer:
            if token.kind in LOOKS or token.name == SIZE_MARK:
                token.garment = token.garment or subjects[-1]


def _answered(brief: Brief, question: list[Token], answer: list[Token], lexicon: Lexicon) -> Brief:
    """The brief with what the stylist proposed, so far as it goes against nothing that the shopper said."""
    proposal = [] if any(token.name in ("<which>", "<or>") for token in question) else question
    proposed = _with_stance(proposal, "wanted")
    bare_no = answer and answer[0].name == "<no>" and (len(answer) == 1 or answer[1].name in ("<comma>", "<stop>"))
    if bare_no or any(token.name == "<nope>" for token in answer):
        declined = [wish for wish in proposed if wish not in brief.wishes] if len(proposed) == 1 else []
        return replace(brief, refusals=tuple(dict.fromkeys((*brief.refusals, *declined))))
    spared = [
        refusal
        for refusal in _with_stance(proposal, "refused")
        if not any(_covers(refusal, wish, lexicon) for wish in brief.wishes)
    ]
    new = [
        wish
        for wish in proposed
        if wish not in spared
        and not any(_covers(refusal, wish, lexicon) for refusal in brief.refusals)
        and not any(_overrules(wish, old, lexicon) and not _covers(old, wish, lexicon) for old in brief.wishes)
    ]
    words = tuple(dict.fromkeys((*brief.words, *_words(proposal, "wanted", lexicon))))[-MAX_WORDS:]
    wishes, refusals = tuple(dict.fromkeys((*brief.wishes, *new))), tuple(dict.fromkeys((*brief.refusals, *spared)))
    return replace(brief, wishes=wishes, refusals=refusals, words=words)


def _is(name: str, wider: str, lexicon: Lexicon) -> bool:
    return name == wider or (name in lexicon.concepts and wider in lexicon.concepts[name].lineage)


def _covers(wide: Wish, narrow: Wish, lexicon: Lexicon) -> bool:
    same_place = wide.kind == "garment" or None in (wide.slot, narrow.slot) or wide.slot == narrow.slot
    return same_place and _is(narrow.name, wide.name, lexicon)


def _overrules(new: Wish, old: Wish, lexicon: Lexicon) -> bool:
    if _is(old.name, new.name, lexicon) or new.kind != old.kind:
        return False
    if new.kind == "garment":
        if new.slot == old.slot == "accessory":
            return lexicon.family(lexicon.concepts[new.name]) == lexicon.family(lexicon.concepts[old.name])
        narrows = _is(new.name, old.name, lexicon)
        return (new.slot == old.slot and not narrows) or {new.slot, old.slot} == {"one-piece", "bottom"}
    if new.kind in (*SETTINGS, "colour", "fabric"):
        return new.slot == old.slot
    opposed = any(_is(old.name, avoided, lexicon) for avoided in lexicon.concepts[new.name].avoids)
    return opposed and new.slot in (None, old.slot)
