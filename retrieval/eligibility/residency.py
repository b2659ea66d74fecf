"""Where a person must live."""

import re
from collections.abc import Iterator

from retrieval.eligibility.claims import Claim, Weight
from retrieval.eligibility.polarity import Stance
from retrieval.eligibility.rules import Area, Fact, Finding
from retrieval.eligibility.statement import Mention, Statement
from retrieval.places.states import STATES

UNNAMED = Area(complete=False)
_COUNTY = r"(?:county|co\b\.?|cty\b\.?|parish)"
_COUNTIES = re.compile(r"\b(?:counties|parishes|condados)\b", re.I)
_NAMED_COUNTY = re.compile(
    rf"condados? de (.+)|county of (.+)|(.+?) (?:counties|parishes|{_COUNTY})$", re.I
)
_ZIPS = re.compile(r"(?<![\d$-])(\d{5})((?:-\d{3}\b)*)(?!\d)")
_SEPARATOR = re.compile(r"[,/&()]|\b(?:and|or|y|o)\b", re.I)
_FILLER = re.compile(
    r"""\b(?:must|be|an?|any|all|anyone|the|of|in|inside|within|only|for|to|is|are|have|has|show|open
    |serves?|serving|available|provide|proof|clients?|residents?|residency|residence|address(?:es)?
    |lives?|living|resides?|residing|required|current|following|these|zips?|zipcodes?|codes?|people
    |families|individuals|households|those|who|we|you|limited|restricted|(?:city|towns?|cities|village)(?=\ of)
    |limits|del?|el|los|la\b(?=\ ciudad)|ciudad|en|solo|para|residentes?|debe|vivir)\b|[:.!"]""",
    re.I | re.X,
)
# A name that holds one of these is no town or whole county.
_NOT_A_TOWN = re.compile(
    r"""\b(?:school|district|[ui]sd|area|areas|township|townships|twp|ward|boundar\w+|surrounding|nearby
    |neighbou?r\w+|communit\w+|rural|local|greater|metro|half|part|parts|portions?|region|side|state
    |(?:north|south|east|west)(?:ern|east|west|eastern|western)|central|street|ave|avenue|blvd|road|rd
    |miles?|apartments?|housing|towers?|our|this|service|county|city\ limits|us|usa|nyc)\b|\d""",
    re.I | re.X,
)
_PROPER_NAME = re.compile(r"(?:[A-ZÁ-Ú][\w'’-]*(?: (?:de|du|la|on))? ?){1,4}")
_PLACE_FOLLOWS = re.compile(r" ?\(?(?:in|inside|within|en|for (?=[A-Z]))\b")
_STATE_NAMES = {name.lower() for pair in STATES.items() for name in pair}
_PLACE_ENDS = re.compile(
    r"\b(?:to (?:receive|get|be|use|qualify)|for (?:food|assistance|help|services)|can|may|who|with"
    r"|(?:is|are) eligible|dated|separate|in need|every|once)\b",
    re.I,
)
_EXCEPTION = re.compile(r"\b(?:except|excluding|outside|between|or work|other)\b", re.I)


def residency(statement: Statement) -> Iterator[Claim]:
    for mention in statement.about("rule"):
        quote = statement.quote(mention)
        if mention.name == "everyone" and mention.stance is not Stance.DENIED:
            yield Claim(Fact.RESIDENCY, Finding(False, quote), Weight.IMPLIED)
        elif mention.name in ("resident", "lives", "territory") and mention.stance is Stance.DENIED:
            if "waived" in mention.tails or not statement.has("waived", "cannot"):
                yield Claim(Fact.RESIDENCY, Finding(False, quote))
                return
        elif _limits_area(statement, mention):
            area = _read_area(_place_words(statement, mention))
            yield Claim(Fact.RESIDENCY, Finding(True, quote), Weight.DEMANDED, area)
            return


def _limits_area(statement: Statement, mention: Mention) -> bool:
    if mention.stance not in (Stance.DEMANDED, Stance.MENTIONED) or "also" in mention.leads:
        return False
    demanded = mention.stance is Stance.DEMANDED
    match mention.name:
        case "lives":
            return demanded or _names_place(statement, mention)
        case "resident":
            return demanded or _names_place(statement, mention)
        case "proof_of_address":
            return bool(_PLACE_FOLLOWS.match(_after_bracket(statement.text[mention.term.end :])))
        case "proof_of":
            place = re.match(
                r" (?:an? )?[A-Z][\w .]{1,30} (?:address|residen)",
                statement.text[mention.term.end :],
            )
            return bool(place)
        case "territory":
            return _is_territory(statement, mention)
        case "everyone":
            return False
    return False


def _is_territory(statement: Statement, mention: Mention) -> bool:
    if mention.exclusive or "for" in mention.leads:
        return True
    if statement.has("for", "everyone") and re.search(
        r"\b(?:in|of|from|serv\w+)\b", statement.text[: mention.term.start], re.I
    ):
        return True
    if re.match(r"\W*(?:or [\w ]{1,20})?address", statement.text[mention.term.end :]):
        return "must" in mention.leads
    listed = _ZIPS.search(statement.text) or "area" in statement.words(mention.term).lower()
    leftover = _FILLER.sub("", _SEPARATOR.sub("", _ZIPS.sub("", statement.text)))
    return bool(listed) and (
        not leftover.strip()
        or not statement.words(mention.term)[0].isdigit()
        and statement.words(mention.term).lower().startswith(("zip", "service", "codigo", "código"))
    )


def _names_place(statement: Statement, mention: Mention) -> bool:
    if statement.has("territory", "for") or mention.name == "lives" and mention.at <= 1:
        return not re.match(
            r"\W*(?:poverty|a |their|the (?:home|house))", statement.text[mention.term.end :]
        )
    before, after = statement.text[: mention.term.start], statement.text[mention.term.end :]
    return bool(
        re.search(r"\b[A-Z][\w.]* $", before[-30:])
        or re.match(r" (?:of |de )?(?:the )?[A-Z]", after)
    )


def _after_bracket(text: str) -> str:
    return re.sub(r"^ ?\((?!in)[^()]*\)", "", text)


def _place_words(statement: Statement, mention: Mention) -> str:
    """The words that name the area: after "live in", or else around "residents"."""
    text = statement.text
    others = [
        term
        for term in statement.terms
        if term.family in ("often", "offer", "age", "status")
        or (term.family == "who" and term.name != "public")
        or (term.family == "rule" and term.name not in ("resident", "lives", "territory"))
        or term.name in ("break", "no", "must")
        and not text[term.start - 1 : term.start].isdigit()
    ]
    start = max((term.end for term in others if term.end <= mention.term.start), default=0)
    end = min((term.start for term in others if term.start >= mention.term.end), default=len(text))
    after = text[mention.term.end : end]
    if mention.name == "proof_of_address":
        after = (
            _after_bracket(text[mention.term.end :])
            if after.rstrip().endswith("(") or "(" in after[:2]
            else after
        )
    if mention.name in ("lives", "proof_of_address", "proof_of") or re.match(
        r" (?:of|in|inside|del?)\b", after
    ):
        start = mention.term.end
        words = statement.words(mention.term) + after if mention.name == "lives" else after
    else:
        words = text[start:end]
    return _PLACE_ENDS.split(words)[0]


def _read_area(words: str) -> Area:
    zips = [
        code
        for first, endings in _ZIPS.findall(words)  # "67001-016-025" shares its first two digits
        for code in (first, *(first[:2] + ending for ending in endings.split("-")[1:]))
    ]
    if _EXCEPTION.search(words):
        return Area(zips=tuple(dict.fromkeys(zips)), complete=False) if "work" in words else UNNAMED
    counties: list[str] = []
    towns: list[str] = []
    complete = True
    bare_are_counties = bool(_COUNTIES.search(words))
    items = [
        " ".join(_FILLER.sub(" ", item).split()) for item in _SEPARATOR.split(_ZIPS.sub(",", words))
    ]
    items = [item for item in items if item and not _COUNTIES.fullmatch(item)]
    for item in items:
        county = _NAMED_COUNTY.match(item)
        name = next(filter(None, county.groups())) if county else item
        if county and (name.islower() or name.isupper()):
            name = name.title()
        if not county and name.lower() in _STATE_NAMES and len(items) > 1:
            continue  # "Reston, VA"
        if _NOT_A_TOWN.search(name) or not _PROPER_NAME.fullmatch(name):
            complete = False
        elif county or bare_are_counties:
            counties.append(name)
        elif name.lower() in _STATE_NAMES or name.isupper() and len(name) <= 4:
            complete = False
        else:
            towns.append(name)
    found = [tuple(dict.fromkeys(names)) for names in (counties, towns, zips)]
    return Area(found[0], found[1], found[2], complete and any(found))
