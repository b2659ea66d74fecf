"""The final order of what an index found, so that every index gives the same one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from retrieval.vectors.embedder import Vectors
from retrieval.vectors.index import Evidence

SENTENCES_EACH = 3
SLACK = 1e-4  # an index's own, rougher cosines are this close to ours


def ranked(query: Vectors, found: Sequence[tuple[str, str]], vectors: Vectors) -> list[Evidence]:
    """`found` is a listing's id and a text for each vector. Ties go by id, then text."""
    if not found:
        return []
    cosines = np.einsum("ij,j->i", vectors, query, dtype=np.float64).round(6).tolist()
    evidence = [Evidence(*each, cosine) for each, cosine in zip(found, cosines, strict=True)]
    return sorted(evidence, key=lambda each: (-each.similarity, each.listing_id, each.text))


def best_of_each(evidence: Sequence[Evidence]) -> list[Evidence]:
    seen: Counter[str] = Counter()
    best = []
    for each in evidence:
        seen[each.listing_id] += 1
        if seen[each.listing_id] <= SENTENCES_EACH:
            best.append(each)
    return best
