"""Free text -> Rules."""

import re
from datetime import date

from retrieval.eligibility.rules import Fact, Finding, Offer, Rules
from retrieval.eligibility.sentences import negated, sentences

_FACTS = {
    Fact.ID: r"\bID\b",
    Fact.PROOF_OF_ADDRESS: r"proof of (?:address|residen)",
    Fact.RESIDENCY: r"resident|must live",
    Fact.INCOME: r"income",
    Fact.APPOINTMENT: r"appointment|appt",
    Fact.REFERRAL: r"referr",
}


def read_rules(text: str, today: date, *, name: str = "") -> Rules:
    facts: dict[Fact, Finding] = {}
    offers: dict[Offer, Finding] = {}
    for sentence in sentences(text):
        for fact, pattern in _FACTS.items():
            if found := re.search(pattern, sentence, re.I):
                facts[fact] = Finding(not negated(sentence, found[0]), sentence)
        for offer in Offer:
            if offer in sentence.lower():
                offers[offer] = Finding(not negated(sentence, offer), sentence)
    return Rules(facts=facts, offers=offers)
