"""When nothing is found: why that may be, and what to try instead."""

from __future__ import annotations

from mailspur import model
from mailspur.errors import Notice
from mailspur.index import candidates, coverage, vocabulary
from mailspur.index.matching import Plan, Scope
from mailspur.model import FileState
from mailspur.query.parser import Parsed, Term, parse
from mailspur.query.tree import Match
from mailspur.search.answer import Answer, Proposal, ProposalKind
from mailspur.search.resolve import ResolvedQuery, resolve
from mailspur.search.spelling import corrections
from mailspur.text.folding import words

_MOST_UNKNOWN_WORDS = 2
_SPELLINGS_TRIED = 4


def explain_no_match(answer: Answer, parsed: Parsed, query: ResolvedQuery, plan: Plan) -> None:
    if query.unsearchable:
        message = f"“{query.unsearchable}” holds no word to search for."
        hint = "Only letters and digits are indexed, not symbols or emoji."
        answer.notices.append(Notice("no_words", message, hint))
        return
    if query.scope is Scope.KEPT and next(plan.walk(scope=Scope.DISCARDED), None) is not None:
        message = "The only matches are in Trash or Junk."
        answer.notices.append(Notice("only_discarded", message, "Add in:anywhere to see them."))
        wider = f"in:anywhere {parsed.text}"
        answer.suggestions = [Proposal(ProposalKind.ANYWHERE, wider, message, "Search there too")]
        return

    index = plan.index
    answer.suggestions = _respelled(plan, parsed)
    total = index.state.messages
    hints = []
    if lacking := total - index.state.with_body:
        hints.append(
            f"The text of {lacking:,} of {total:,} messages is not on this Mac or is unreadable."
        )
    if unread := coverage.unread_attachments(index):
        hints.append(_unread_attachments(unread))
    hints.append(f"Searched {total:,} messages for {query.explanation}.")
    message = "No match. Try fewer or other words."
    if answer.near:
        message = "No exact match. These come nearest."
    answer.notices.append(Notice("no_match", message, " ".join(hints)))


def _unread_attachments(counts: dict[FileState, int]) -> str:
    total = sum(counts.values())
    reasons = ", ".join(
        f"{counts[state]:,} {why}" for state, why in model.WHY_UNREAD.items() if state in counts
    )
    files = "1 attachment has" if total == 1 else f"{total:,} attachments have"
    return f"{files} not been read in full: {reasons}."


def _respelled(plan: Plan, parsed: Parsed) -> list[Proposal]:
    """The query with its unknown words corrected, if that has a match."""
    unknown = [term for term in parsed.terms if _is_unknown_word(plan, term)]
    if not 0 < len(unknown) <= _MOST_UNKNOWN_WORDS:
        return []
    texts = [parsed.text]
    for term in reversed(unknown):  # From the end, so that earlier positions stay true.
        spellings = corrections(plan.index, plan.corpus, term.value)[:_SPELLINGS_TRIED]
        end = term.start + len(term.value)
        texts = [text[: term.start] + word + text[end:] for text in texts for word in spellings]
    # Running it keeps out the words of deleted mail, which stay in the full-text table for a while.
    for text in texts:
        query = resolve(parse(text, parsed.account), plan.index)
        if Plan(plan.index, plan.corpus, query.tree, query.scope).count(up_to=1):
            title = f"Did you mean “{text.strip()}”?"
            return [Proposal(ProposalKind.SPELLING, text, title, "Search for that instead")]
    return []


def _is_unknown_word(plan: Plan, term: Term) -> bool:
    phrase = words(term.value)
    if term.quoted or (term.operator and not term.operator.columns) or len(phrase) != 1:
        return False
    word = Match("", phrase, is_prefix=term.ends_in_prefix)
    if word.is_prefix:
        word.completions = vocabulary.completions(plan.index, phrase)
    return not candidates.frequency(plan.index, plan.corpus, word, up_to=1)
