"""What a person must bring, do or earn: ID, proof of address, income, appointment, referral."""

import re
from collections.abc import Iterator

from retrieval.eligibility.claims import Claim, Weight
from retrieval.eligibility.polarity import Stance
from retrieval.eligibility.rules import Fact, Finding, Restriction
from retrieval.eligibility.statement import Mention, Statement

FACTS = {
    "id": Fact.ID,
    "photo_id": Fact.ID,
    "proof_of_address": Fact.PROOF_OF_ADDRESS,
    "bill": Fact.PROOF_OF_ADDRESS,
    "income": Fact.INCOME,
    "bare_income": Fact.INCOME,
    "proof_of_income": Fact.INCOME,
    "appointment": Fact.APPOINTMENT,
    "referral": Fact.REFERRAL,
    "voucher": Fact.REFERRAL,
}
# What a denial of everything at once ("no paperwork", "no requirements") is taken to deny.
BLANKETS = {
    "paperwork": (Fact.ID, Fact.PROOF_OF_ADDRESS),
    "conditions": (Fact.ID, Fact.PROOF_OF_ADDRESS, Fact.RESIDENCY, Fact.INCOME, Fact.REFERRAL),
}
_ALTERNATIVE = re.compile(
    r"(?:\b(?:or|and|also|o)|[&+])\W{1,3}(?:(?:open|available|call|by|for|an?|con|por) ){0,3}$",
    re.I,
)
_MEANS = re.compile(r"\b(?:by|with|w/|via|through|for|have|get|obtain|con|por)\b[^,]{0,30}$", re.I)
_QUALIFIED = re.compile(r"\b(?!(?:no|any|other|specific|special|are|have|sin|hay)\b)\w+ $", re.I)


def requirements(statement: Statement) -> Iterator[Claim | Restriction]:
    mentions = list(statement.about("rule"))
    choice = _choice_of_documents(statement, mentions)
    if choice:
        yield Restriction("ID or proof of address")
    for mention in mentions:
        name, stance = mention.name, mention.stance
        quote = statement.quote(mention)
        if name in FACTS and mention not in choice:
            value = _is_required(statement, mention)
            if value is not None:
                detail = "photo" if name == "photo_id" else None
                yield Claim(FACTS[name], Finding(value, quote), _weight(mention, value), detail)
        elif name == "proof_of" and _is_proof_of_address(statement, mention):
            yield Claim(Fact.PROOF_OF_ADDRESS, Finding(stance is not Stance.DENIED, quote))
        elif name == "call_ahead" and stance is Stance.DEMANDED:
            yield Claim(Fact.APPOINTMENT, Finding(True, quote))
        elif name == "walk_in" and stance is not Stance.UNSURE and "helps" not in mention.leads:
            weight = Weight.IMPLIED if stance is Stance.DENIED else Weight.DEMANDED
            yield Claim(Fact.APPOINTMENT, Finding(stance is Stance.DENIED, quote), weight)
        elif name == "registration" and stance is Stance.DEMANDED:
            yield Restriction(statement.brief(mention, "must register"))
        elif name in BLANKETS and stance is Stance.DENIED and _is_blanket(statement, mention):
            for fact in BLANKETS[name]:
                yield Claim(fact, Finding(False, quote), Weight.IMPLIED)


def _is_required(statement: Statement, mention: Mention) -> bool | None:
    name, stance = mention.name, mention.stance
    if stance in (Stance.DENIED, Stance.OPTIONAL):
        return None if name == "voucher" else False
    if stance is Stance.UNSURE or _is_example(statement, mention):
        return None
    if name == "appointment":
        return _needs_appointment(statement, mention)
    if stance is Stance.DEMANDED:
        return True
    if mention.leads & {"helps"} and name != "income" or "available" in mention.tails:
        return None
    # Named with no verb, a document is an item in a list of what to bring. Other words need more.
    if name == "referral":
        return statement.before(mention, _MEANS) or _stands_alone(statement, mention)
    if name == "bare_income":
        return statement.has("proof_of_address", "proof_of", "id", "photo_id", "under") or None
    if name == "bill":
        return statement.has("id", "photo_id") or _stands_alone(statement, mention)
    return True


def _needs_appointment(statement: Statement, mention: Mention) -> bool | None:
    if statement.before(mention, _ALTERNATIVE) and not statement.has("id", "photo_id", "referral"):
        return True if "required" in mention.tails else None
    if statement.has("other_times"):
        return None
    if mention.stance is Stance.DEMANDED:
        return True
    if "available" in mention.tails or "also" in mention.leads:
        return None
    some_days = statement.has("day") and not statement.has("time") and "call" not in statement.text
    return None if some_days else True


def _weight(mention: Mention, value: bool) -> Weight:
    if value:
        return Weight.DEMANDED if mention.stance is Stance.DEMANDED else Weight.STATED
    # Waiving one way of proving a thing does not waive the thing.
    partial = mention.name in ("photo_id", "bill", "proof_of_income")
    return Weight.IMPLIED if partial else Weight.DEMANDED


def _stands_alone(statement: Statement, mention: Mention) -> bool | None:
    singular = not statement.words(mention.term).endswith("s")
    return (singular and mention.term.gap <= 2 and len(statement.text) <= 80) or None


def _is_example(statement: Statement, mention: Mention) -> bool:
    """An ID among the ways to prove an address: "proof of address (mail, license)"."""
    if FACTS[mention.name] is not Fact.ID:
        return False
    earlier = [term.name for term in statement.terms[: mention.at]]
    if "proof_of_address" not in earlier:
        return False
    since = earlier[earlier.index("proof_of_address") :]
    listed = "example" in since or since.count("open") > since.count("close")
    start, end = statement.clause(mention)
    return listed and not any(t.name == "and" and start <= t.start < end for t in statement.terms)


def _choice_of_documents(statement: Statement, mentions: list[Mention]) -> list[Mention]:
    """In "ID or a utility bill" neither one is required by itself."""
    for one, other in zip(mentions, mentions[1:], strict=False):
        kinds = {FACTS.get(one.name), FACTS.get(other.name)}
        between = [term.name for term in statement.terms[one.at + 1 : other.at]]
        asked = one.stance in (Stance.DEMANDED, Stance.MENTIONED)
        if kinds == {Fact.ID, Fact.PROOF_OF_ADDRESS} and between == ["or"] and asked:
            return [each for each in (one, other) if each.name != "proof_of_address"]
    return []


def _is_proof_of_address(statement: Statement, mention: Mention) -> bool:
    """With a place in the middle: "proof of Jackson County address"."""
    following = statement.text[mention.term.end : mention.term.end + 45]
    return bool(re.match(r"[^,;(]*\b(?:address|residen)", following, re.I))


def _is_blanket(statement: Statement, mention: Mention) -> bool:
    """ "No requirements" is about everything; "no age requirements" is not."""
    return (
        mention.name == "paperwork"
        and not statement.has("bare_income")
        or (not statement.before(mention, _QUALIFIED))
    )
