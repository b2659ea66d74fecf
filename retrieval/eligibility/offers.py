"""What a listing gives out or provides for, and what it says that it does not."""

from collections.abc import Iterator

from retrieval.eligibility.claims import Claim
from retrieval.eligibility.polarity import Stance
from retrieval.eligibility.rules import Finding, Offer, Restriction
from retrieval.eligibility.statement import Statement

NOT_FOOD = (Offer.HYGIENE, Offer.CLOTHING, Offer.DIAPERS, Offer.PET_FOOD)


def offers(statement: Statement) -> Iterator[Claim | Restriction]:
    for term in statement.terms:
        if term.family == "lack":
            yield Claim(Offer(term.name), Finding(False, statement.text))
    for mention in statement.about("offer"):
        offer = Offer(mention.name)
        following = statement.terms[mention.at + 1 : mention.at + 2]
        halted = any(term.name == "stopped" and term.gap <= 3 for term in following)
        if mention.stance is Stance.DENIED and "required" in mention.tails or "if" in mention.leads:
            continue
        value = mention.stance is not Stance.DENIED and not halted
        yield Claim(offer, Finding(value, statement.quote(mention)))
        alone = len(statement.mentions) == 1 and not statement.has("day", "time", "often", "food")
        if "only" in mention.tails and alone and offer in (*NOT_FOOD, Offer.DELIVERY):
            yield Restriction(statement.brief(mention, f"{offer.replace('_', ' ')} only"))
