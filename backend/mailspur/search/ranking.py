"""Choosing up to three top hits.

A message scores by how likely someone looking for it would have typed these words: people mostly
remember a word of the subject or a name, and a word says more the fewer others stand beside it.
Scores are ratios of likelihood, so they multiply.
"""

from __future__ import annotations

import time
from itertools import islice

from mailspur.index import fulltext, lookups
from mailspur.index.lookups import Features
from mailspur.index.matching import QueryPlan
from mailspur.query import tree
from mailspur.query.tree import Column, Group, Logic, Match, Node

TOP_HITS = 3
RECENT_CANDIDATES = 40
_TYPED_CANDIDATES = 20
_HEADER_CANDIDATES = 50
_EXACT_CANDIDATES = 10
_HEADER_COLUMNS = {Column.SUBJECT, Column.FROM, Column.FILENAMES}

# The weight of a word in each part of a message.
_SUBJECT = 0.5
_FILENAME = 0.3
_SENDER = 0.08
_BODY = 2.0  # For each character of the body, where the others are for each word.
_SHORTEST_BODY = 200
# How much a word counts when it is there only in part, or in another form.
_HALF_TYPED = 0.5
_OTHER_FORM = 0.1
# Factors on the whole score.
_EXACT_SUBJECT = 12.0
_FROM_THAT_PERSON = 100.0
_FROM_THAT_LIST = 0.2
_ONLY_OTHER_FORMS = 0.02
_BULK = 0.3
_AGE_EXPONENT = -0.6
_AGE_OFFSET = 30 * 86_400


def scorer_for(sought: list[Match]) -> Scorer | None:
    """None if the query has no word that tells one match from another."""
    matches = [match for match in sought if match.may_be_in(Column.SUBJECT)]
    if all(match.is_barely_begun for match in matches):
        return None
    return Scorer(matches)


def best_first(plan: QueryPlan, scorer: Scorer, recent: list[int]) -> list[int]:
    """The matches that could be top hits, given the newest ones."""
    seqs = recent[:RECENT_CANDIDATES]
    if len(recent) > RECENT_CANDIDATES:
        seqs += _older_candidates(plan, scorer.typed)
    # Another form of a word is a match, but the one typed is the likelier memory.
    as_typed = [tree.as_typed(clause) for clause in plan.text]
    with_typed_forms = _with_typed_forms(plan, as_typed, seqs)
    at_hand = with_typed_forms.intersection(recent[:RECENT_CANDIDATES])
    if len(recent) > RECENT_CANDIDATES and len(at_hand) < _TYPED_CANDIDATES:
        newest_as_typed = list(islice(plan.walk(text=as_typed), _TYPED_CANDIDATES))
        seqs += newest_as_typed
        with_typed_forms.update(newest_as_typed)
    scores = {
        seq: scorer.score(features, has_typed_forms=seq in with_typed_forms)
        for seq, features in lookups.features(plan.index, seqs).items()
    }
    return sorted(dict.fromkeys(seqs), key=scores.__getitem__, reverse=True)


def _with_typed_forms(plan: QueryPlan, as_typed: list[Node], matches: list[int]) -> set[int]:
    """Those of these matches that have every word as it was typed."""
    in_doubt = [clause for clause in as_typed if clause not in plan.text]
    if not in_doubt:
        return set(matches)
    # A whole word is quick to look up in each message, and a half-typed one is not.
    if all(isinstance(clause, Match) and not clause.is_prefix for clause in in_doubt):
        return fulltext.holding(plan.index, plan.corpus, Group(Logic.AND, in_doubt), matches)
    return set(plan.walk(matches, text=as_typed))


def _older_candidates(plan: QueryPlan, typed: str) -> list[int]:
    """Matches of any age with the words in their headers, or as their whole subject."""
    fitting = [clause for clause in plan.text if _fits_headers(clause)]
    if not fitting:
        return []
    words = Group(Logic.AND, fitting)
    still_to_test = [] if len(fitting) == len(plan.text) else plan.text
    found = plan.in_headers(words, _HEADER_CANDIDATES)
    if len(found) < _HEADER_CANDIDATES:
        return list(plan.walk(found, text=still_to_test))
    found += plan.in_headers(words, TOP_HITS, sender_only=True)
    exact = plan.with_topic(typed, _EXACT_CANDIDATES)
    return [*plan.walk(found, text=still_to_test), *plan.walk(exact)]


def _fits_headers(node: Node) -> bool:
    """Whether a match of this in the headers is sure to be a match of it in the whole message."""
    if isinstance(node, Group):
        return node.logic is not Logic.NOT and all(map(_fits_headers, node.children))
    return isinstance(node, Match) and _HEADER_COLUMNS.issuperset(node.columns)


class Scorer:
    def __init__(self, matches: list[Match]) -> None:
        self.typed = " ".join(word for match in matches for word in match.words)
        self._forms = [SoughtForms(match) for match in matches]
        self._now = time.time()

    def score(self, message: Features, *, has_typed_forms: bool) -> float:
        score: float = (max(0, self._now - message.date) + _AGE_OFFSET) ** _AGE_EXPONENT
        sender = f" {message.sender} "
        if not has_typed_forms:
            score *= _ONLY_OTHER_FORMS
        if message.is_bulk:
            score *= _BULK
        if self.names_sender(message.sender):
            # Whatever they wrote about: for a name, the latest comes first.
            return score * (_FROM_THAT_LIST if message.is_bulk else _FROM_THAT_PERSON)

        weighted_texts = [
            (sender, _SENDER),
            (f" {message.topic} ", _SUBJECT / (message.topic.count(" ") + 1)),
            (f" {message.filenames} ", _FILENAME / (message.filenames.count(" ") + 1)),
        ]
        for forms in self._forms:
            likelihood = _BODY / max(message.body_length, _SHORTEST_BODY)
            for text, weight in weighted_texts:
                likelihood += weight * forms.presence_in(text, other_form=_OTHER_FORM)
            score *= likelihood
        if message.topic == self.typed:
            score *= _EXACT_SUBJECT
        return score

    def names_sender(self, sender: str) -> bool:
        return all(forms.presence_in(f" {sender} ") == 1 for forms in self._forms)


class SoughtForms:
    """A match's words, ready to be sought in folded text that has a space at each end."""

    def __init__(self, match: Match) -> None:
        typed = " ".join(match.words)
        self._typed = f" {typed} "
        self._begun = f" {typed}" if match.is_prefix else self._typed
        self._others = [f" {' '.join(form)} " for form in match.other_forms]

    def presence_in(self, text: str, *, other_form: float = 1) -> float:
        if self._typed in text:
            return 1
        for form in self._others:
            if form in text:
                return other_form
        return _HALF_TYPED if self._begun in text else 0
