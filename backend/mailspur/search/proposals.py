"""Queries to try instead: completions of what is being typed, and ways on when nothing matches."""

from __future__ import annotations

from typing import Any

from mailspur import people
from mailspur.errors import Notice
from mailspur.index import coverage, fulltext
from mailspur.index.matching import QueryPlan, Scope
from mailspur.index.reader import Index
from mailspur.index.records import prominence
from mailspur.model import WHY_UNREAD, FileState
from mailspur.people import Correspondent
from mailspur.query.operators import (
    ANYWHERE,
    ESSENTIALS,
    ME,
    OPERATORS,
    ROLES,
    SYNTAX,
    Operator,
    Value,
)
from mailspur.query.parser import Parsed, Term, parse, quoted
from mailspur.query.tree import Match
from mailspur.search.answer import FIRST_SCREEN, Answer, Proposal, ProposalKind
from mailspur.search.hits import Hit
from mailspur.search.resolve import ResolvedQuery, resolve
from mailspur.search.similar_words import corrections
from mailspur.text import display
from mailspur.text.folding import starts_words, words

TO_SEE_DISCARDED = "Add in:anywhere to see them."

_WHILE_TYPING = 4
_PEOPLE_LISTED = 12
_PEOPLE_OFFERED = 2
_SHORTEST_NAME = 3
_RECIPIENTS_LOOKED_AT = 5
_MOST_UNKNOWN_WORDS = 2
_SPELLINGS_TRIED = 4
_KINDS = {
    Value.PERSON: ProposalKind.PERSON,
    Value.MAILBOX: ProposalKind.MAILBOX,
    Value.ACCOUNT: ProposalKind.ACCOUNT,
    Value.CHOICE: ProposalKind.OPERATOR,
}


def syntax_help() -> list[Proposal]:
    """What most people need, and then the rest."""
    kind = ProposalKind.OPERATOR
    listed = {
        operator.example: Proposal(kind, f"{name}:", operator.example, operator.meaning)
        for name, operator in OPERATORS.items()
    }
    listed |= {text: Proposal(kind, text, text, meaning) for text, meaning in SYNTAX.items()}
    first = [listed.pop(example) for example in ESSENTIALS]
    return [*first, *listed.values()]


def completions(index: Index, parsed: Parsed, term: Term) -> list[Proposal]:
    """What Tab can make of the term that is being typed."""
    before, typed, operator = parsed.text[: term.start], term.value.lower(), term.operator
    if not operator:
        return _operators(before, typed) if len(typed) > 1 and not term.quoted else []
    if operator.value not in _KINDS:
        return []
    details = _values(index, operator, typed, parsed.account)
    if any(value.lower() == typed for value in details):
        return []
    proposals = [
        Proposal(
            kind=_KINDS[operator.value],
            query=f"{before}{quoted(value)} ",
            title=f"{operator.name}:{quoted(value)}",
            detail=detail,
        )
        for value, detail in details.items()
    ]
    return proposals[:_WHILE_TYPING] if typed else proposals


def _operators(before: str, typed: str) -> list[Proposal]:
    return [
        Proposal(ProposalKind.OPERATOR, f"{before}{name}:", f"{name}:", operator.meaning)
        for name, operator in OPERATORS.items()
        if name.startswith(typed)
    ]


def _values(index: Index, operator: Operator, typed: str, account: str) -> dict[str, str]:
    """The values that fit what is typed, each with a detail to show."""
    if operator.value is Value.PERSON:
        found = people.matching(index, typed, _WHILE_TYPING if typed else _PEOPLE_LISTED)
        begun = [name for name in ME if name.startswith(typed)]
        me = {begun[0]: "Any of your addresses"} if begun else {}
        return me | {each.person.address: each.person.name for each in found}

    mailboxes = sorted(index.mailboxes.values(), key=prominence)
    if account:
        mailboxes = [box for box in mailboxes if box.account == account]
    details: dict[str, str]
    if operator.value is Value.MAILBOX:
        roles = {box.role for box in mailboxes}
        details = {role.value: "In every account" for role in ROLES if role in roles}
        details[ANYWHERE] = "Trash and Junk too"
        details |= {box.name: box.account for box in mailboxes if box.name.lower() not in details}
    elif operator.value is Value.ACCOUNT:
        details = dict.fromkeys(sorted(box.account for box in mailboxes), "Account")
    else:
        details = {choice.value: operator.meaning for choice in operator.choices}
    starts = words(typed)
    return {value: text for value, text in details.items() if starts_words(starts, words(value))}


def people_named(index: Index, query: ResolvedQuery, hits: list[Hit]) -> list[Correspondent]:
    """Those whose name or address is all that was typed.

    The hits say who they are, which spares every other keystroke a pass over all the people.
    """
    typed = query.parsed.text.strip().lower()
    starts = words(typed)
    if len(typed) < _SHORTEST_NAME or any(t.operator or t.excluded for t in query.parsed.terms):
        return []
    found: list[Correspondent] = []
    for hit in hits[:FIRST_SCREEN]:
        message = hit.message
        for person in [message.sender, *message.first_recipients(_RECIPIENTS_LOOKED_AT)]:
            is_named = typed == person.address or starts_words(starts, words(person.name))
            if is_named and "@" in person.address:
                named = people.with_address(index, person.address, typed)
                if named.last_used and named not in found and person.address not in index.state.own:
                    found.append(named)
    return found[:_PEOPLE_OFFERED]


def explain_no_match(answer: Answer[Any], query: ResolvedQuery, plan: QueryPlan) -> None:
    """Adds why that may be, and what to try instead."""
    if query.unsearchable:
        message = f"“{query.unsearchable}” holds no word to search for."
        hint = "Only letters and digits are indexed, not symbols or emoji."
        answer.notices.append(Notice("no_words", message, hint))
        return
    if message := mention_discarded(answer, query, plan):
        answer.notices.append(Notice("only_discarded", message, TO_SEE_DISCARDED))
        return

    index = plan.index
    answer.suggestions = _respelled(plan, query.parsed)
    total = index.state.messages
    hints = []
    if lacking := total - index.state.with_body:
        hints.append(
            f"The text of {lacking:,} of {total:,} messages is not on this Mac or is unreadable."
        )
    if unread := coverage.unread_attachments(index):
        hints.append(_unread_attachments(unread))
    but = ", leaving out Trash and Junk" if query.scope is Scope.KEPT else ""
    hints.append(f"Searched {display.count(total, 'message')}{but}.")
    message = "No match. Try fewer or other words."
    if answer.near:
        message = "No exact match. These come nearest."
    answer.notices.append(Notice("no_match", message, " ".join(hints)))


def mention_discarded(answer: Answer[Any], query: ResolvedQuery, plan: QueryPlan) -> str:
    """Suggests a search of Trash and Junk if they hold an exact match. Returns what it said."""
    if query.scope is not Scope.KEPT or next(plan.walk(scope=Scope.DISCARDED), None) is None:
        return ""
    message = "The only matches are in Trash or Junk."
    if answer.hits:
        message = "More matches are in Trash or Junk."
    wider = f"in:anywhere {query.parsed.text}"
    answer.suggestions = [Proposal(ProposalKind.ANYWHERE, wider, message, "Search there too")]
    return message


def _unread_attachments(counts: dict[FileState, int]) -> str:
    total = sum(counts.values())
    reasons = ", ".join(
        f"{counts[state]:,} {why}" for state, why in WHY_UNREAD.items() if state in counts
    )
    files = "1 attachment has" if total == 1 else f"{total:,} attachments have"
    return f"{files} not been read in full: {reasons}."


def _respelled(plan: QueryPlan, parsed: Parsed) -> list[Proposal]:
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
        if QueryPlan(plan.index, plan.corpus, query.tree, query.scope).count(up_to=1):
            title = f"Did you mean “{text.strip()}”?"
            return [Proposal(ProposalKind.SPELLING, text, title, "Search for that instead")]
    return []


def _is_unknown_word(plan: QueryPlan, term: Term) -> bool:
    phrase = words(term.value)
    if term.quoted or (term.operator and not term.operator.columns) or len(phrase) != 1:
        return False
    word = Match("", phrase, is_prefix=term.ends_in_prefix)
    return not fulltext.frequency(plan.index, plan.corpus, word, up_to=1)
