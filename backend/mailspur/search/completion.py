"""What Tab can make of the end of a query."""

from __future__ import annotations

from mailspur import people
from mailspur.index.reader import Index
from mailspur.index.records import prominence
from mailspur.query.operators import ANYWHERE, OPERATORS, ROLES, SYNTAX, Operator, Value
from mailspur.query.parser import Parsed, quoted
from mailspur.search.answer import Proposal, ProposalKind
from mailspur.text.folding import starts_words, words

_WHILE_TYPING = 4
_PEOPLE_LISTED = 12
_KINDS = {
    Value.PERSON: ProposalKind.PERSON,
    Value.MAILBOX: ProposalKind.MAILBOX,
    Value.ACCOUNT: ProposalKind.ACCOUNT,
    Value.CHOICE: ProposalKind.OPERATOR,
}


def syntax_help() -> list[Proposal]:
    operators = [
        Proposal(ProposalKind.OPERATOR, f"{name}:", operator.example, operator.meaning)
        for name, operator in OPERATORS.items()
    ]
    return operators + [
        Proposal(ProposalKind.OPERATOR, example, example, meaning)
        for example, meaning in SYNTAX.items()
    ]


def complete(index: Index, parsed: Parsed) -> list[Proposal]:
    if not parsed.terms or not parsed.terms[-1].typing:
        return []
    term = parsed.terms[-1]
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
        me = {"me": "Any of your addresses"} if "me".startswith(typed) else {}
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
        details = dict.fromkeys(operator.choices, operator.meaning)
    starts = words(typed)
    return {value: text for value, text in details.items() if starts_words(starts, words(value))}
