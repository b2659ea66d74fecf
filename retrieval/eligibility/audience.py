"""Whom a listing is limited to, and whom it only has something for."""

import re
from collections.abc import Iterator

from retrieval.eligibility.claims import Ages, Claim, Welcome
from retrieval.eligibility.polarity import Stance
from retrieval.eligibility.rules import Fact, Finding, Group, Restriction
from retrieval.eligibility.statement import Mention, Statement

SENIOR_AGE = 50
GROUPS = {group.value: group for group in Group} | {"families": Group.CHILDREN}
FACTS = {"seniors": Fact.SENIORS, "students": Fact.STUDENTS}
# Our words for a group, where the keeper's are too long for a text message.
LABELS = {
    "families": "families with children",
    "children": "children or youth",
    "tribal": "tribal members",
    "clients": "its own clients",
    "tenants": "its own residents",
    "pregnant": "pregnant people",
    "homeless": "homeless people",
    "homebound": "homebound people",
    "disabled": "disabled people",
    "illness": "people with certain illnesses",
    "benefits": "people on benefits",
}
_PURPOSE = re.compile(r"\b(?:for|to|para)\b(?: [\w-]+){0,3} $", re.I)
_PEOPLE_WHO = re.compile(
    r" (?:who|with|living|experiencing|that|age|over|\d|are|must|con|de)", re.I
)


def audience(statement: Statement) -> Iterator[Claim | Restriction | Ages | Welcome]:
    mentions = [each for each in statement.about("who", "age") if _is_person(statement, each)]
    named = [each for each in mentions if each.name != "public"]
    for term in statement.terms:
        if term.name == "senior_boxes":
            yield Welcome(Group.SENIORS, statement.text)
    if not named:
        return
    ages = next((_ages(statement, each) for each in named if each.term.family == "age"), None)
    groups = list(dict.fromkeys(each.name for each in named if each.term.family == "who"))
    if ages and (ages.least or 0) >= SENIOR_AGE and not ages.most and "seniors" not in groups:
        groups.insert(0, "seniors")
    for name in groups:
        if name in GROUPS:
            yield Welcome(GROUPS[name], statement.quote(named[0]))
    if not _is_limit(statement, mentions, named):
        return
    label = _label(groups, ages)
    if statement.has("day", "time", "other_times"):
        if any(each.exclusive for each in named):
            yield Restriction(f"some hours {label}")
        return
    alternatives = len(groups) > 1 and _are_alternatives(statement, named)
    if ages and not alternatives and "families" not in groups:
        yield ages
    facts = [] if alternatives else [FACTS[name] for name in groups if name in FACTS]
    for fact in facts:
        yield Claim(fact, Finding(True, statement.quote(named[0])))
    others = [name for name in groups if name not in FACTS]
    if others or not facts:
        group = next((GROUPS[name] for name in others if name in GROUPS), None)
        yield Restriction(statement.brief(named[0], label), None if alternatives else group)


def _is_person(statement: Statement, mention: Mention) -> bool:
    if mention.term.family == "age":
        ages = _ages(statement, mention)
        unit = re.match(r" ?(?:%|[.,]\d|[a-z]{3})", statement.text[mention.term.end :])
        vague = mention.name in ("over", "under") and unit and not statement.has("who", "only")
        return 0 < (ages.most or ages.least or 0) < 100 and not (
            vague and unit and unit[0].strip()[0] in "%.,"
        )
    return mention.stance is not Stance.DENIED


def _is_limit(statement: Statement, mentions: list[Mention], named: list[Mention]) -> bool:
    first = named[0]
    if statement.has("senior_boxes", "side") or first.stance in (Stance.UNSURE, Stance.OPTIONAL):
        return False
    offers = [each for each in statement.about("offer") if each.at < first.at]
    if (
        offers
        and not statement.has("food")
        and offers[0].name not in ("meals", "tefap")
        or (any(each.name == "delivery" for each in offers) and offers[0].term.start > 0)
    ):
        return False  # "diapers for children", "delivery for seniors only"
    if (
        any(each.exclusive for each in named)
        or first.name in ("clients", "tenants")
        and first.at == 0
    ):
        return True
    if any(each.name == "public" and _is_listed(statement, each) for each in mentions):
        return False  # "families, seniors and veterans"
    if statement.has("also", "everyone") or any("available" in each.tails for each in named):
        return False
    documents = [
        each
        for each in statement.about("rule")
        if each.at < first.at and each.name not in ("income", "resident", "territory", "lives")
    ]
    if documents:
        return False  # "ID for each child"
    if first.name == "staff":
        return False
    following = statement.terms[first.at + 1 : first.at + 2]
    if (
        following
        and following[0].family in ("lead", "offer")
        and not following[0].gap
        and following[0].name != "limit"
    ):
        return False  # "children must come with an adult", "kids' clothing"
    if "for" in first.leads or statement.before(first, _PURPOSE):
        return True
    return _heads(statement, first, named)


def _heads(statement: Statement, first: Mention, named: list[Mention]) -> bool:
    """A sentence that is little more than the group's name: "Seniors 60+", "Student Pantry"."""
    if first.stance is Stance.DEMANDED and first.leads:
        return True
    opening = statement.text[: first.term.start].rpartition(",")[2]
    rest = re.split("[,(]", statement.text[named[-1].term.end :])[0].split()
    known = [t for t in statement.terms if t.start >= named[-1].term.end]
    return len(opening.split()) <= 2 and (
        not rest or bool(known) and known[0].gap <= 2 or rest[0] in ("of", "at", "who", "with")
    )


def _is_listed(statement: Statement, public: Mention) -> bool:
    """Whether a word like "families" is an item beside the groups, not "families who are..."."""
    if _PEOPLE_WHO.match(statement.text, public.term.end):
        return False
    beside = statement.terms[max(public.at - 1, 0) : public.at + 2]
    return any(term.name in ("and", "or", "comma") for term in beside)


def _are_alternatives(statement: Statement, named: list[Mention]) -> bool:
    between = statement.terms[named[0].at : named[-1].at]
    return any(term.name in ("and", "or", "comma") for term in between)


def _ages(statement: Statement, mention: Mention) -> Ages:
    numbers = [int(n) for n in re.findall(r"[0-9]{1,4}", statement.words(mention.term))] or [0]
    match mention.name:
        case "from" | "over":
            return Ages(numbers[0], None)
        case "upto":
            return Ages(None, numbers[0])
        case "under":
            return Ages(None, numbers[0] - 1)
    return Ages(min(numbers), max(numbers))


def _label(groups: list[str], ages: Ages | None) -> str:
    if ages and len(groups) <= 1 and set(groups) <= {"children", "seniors"}:
        if ages.least and ages.most:
            return f"ages {ages.least}-{ages.most} only"
        return f"ages {ages.least}+ only" if ages.least else f"ages {ages.most} and under only"
    label = " or ".join(LABELS.get(name, name) for name in groups) + " only"
    return label if len(label) <= 34 else "certain groups only"
