"""A sentence with each of its topics and what is said about it: what every reader works from."""

import re
from collections.abc import Iterator

from msgspec import Struct

from retrieval.eligibility.polarity import TOPICS, Stance, leads_of, stance_of, tails_of
from retrieval.eligibility.terms import Term, find_terms

LONGEST_QUOTE = 160
SMS_QUOTE = 45


class Mention(Struct, frozen=True):
    at: int  # among the statement's terms
    term: Term
    leads: set[str]
    tails: set[str]
    stance: Stance

    @property
    def name(self) -> str:
        return self.term.name

    @property
    def exclusive(self) -> bool:
        return self.stance is Stance.DEMANDED and ("limit" in self.leads or "only" in self.tails)


class Statement:
    def __init__(self, text: str) -> None:
        self.text = text
        self.terms = terms = find_terms(text)
        self.names = {term.name for term in terms}
        self.mentions = []
        for at, term in enumerate(terms):
            if term.family in TOPICS:
                leads, tails = leads_of(terms, at), tails_of(terms, at)
                self.mentions.append(Mention(at, term, leads, tails, stance_of(leads, tails)))

    def about(self, *families: str) -> Iterator[Mention]:
        return (mention for mention in self.mentions if mention.term.family in families)

    def has(self, *names: str) -> bool:
        return not self.names.isdisjoint(names)

    def words(self, term: Term) -> str:
        return self.text[term.start : term.end]

    def clause(self, mention: Mention, stops: tuple[str, ...] = ()) -> tuple[int, int]:
        """The span around a mention, up to a bracket, a "but" or one of the other `stops`."""
        stops = ("break", "open", "close", *stops)
        start = next((t.end for t in self.terms[: mention.at][::-1] if t.name in stops), 0)
        end = next((t.start for t in self.terms[mention.at :] if t.name in stops), len(self.text))
        return start, end

    def before(self, mention: Mention, words: re.Pattern[str]) -> bool:
        """Whether the words just before a mention match a pattern that ends in `$`."""
        return bool(words.search(self.text[max(mention.term.start - 40, 0) : mention.term.start]))

    def quote(self, mention: Mention) -> str:
        """The sentence, or of a long one the mention's clause, so that no cue is cut off."""
        if len(self.text) <= LONGEST_QUOTE or mention.tails:
            return self.text
        start, end = self.clause(mention)
        return self.text[start:end].strip(" ,")

    def brief(self, mention: Mention, otherwise: str) -> str:
        """For a text message: the sentence if it fits, else the clause, else our own words."""
        start, end = self.clause(mention)
        quotes = (quote.strip(" ,.!") for quote in (self.text, self.text[start:end]))
        return next((quote for quote in quotes if len(quote) <= SMS_QUOTE), otherwise)
