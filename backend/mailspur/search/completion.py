"""What Tab can make of the end of a query."""

from __future__ import annotations

from mailspur.folding import words
from mailspur.index import contacts
from mailspur.index.reader import Index, prominence
from mailspur.search.answer import Proposal
from mailspur.search.meaning import starts_words
from mailspur.search.operators import OPERATORS, ROLES, SYNTAX, Operator
from mailspur.search.parser import Parsed, quoted

_WHILE_TYPING = 4
_PEOPLE_LISTED = 12


def syntax_help() -> list[Proposal]:
    operators = [Proposal("operator", f"{o.name}:", o.example, o.meaning) for o in OPERATORS.values()]
    return operators + [Proposal("operator", example, example, meaning) for example, meaning in SYNTAX.items()]


def complete(index: Index, parsed: Parsed) -> list[Proposal]:
    term = parsed.terms[-1]
    before, typed = parsed.text[: term.start], term.value.lower()
    if not term.operator:
        operators = [operator for name, operator in OPERATORS.items() if name.startswith(typed)]
        return [Proposal("operator", f"{before}{o.name}:", f"{o.name}:", o.meaning) for o in operators]
    kind, options = _options(index, term.operator, typed)
    if any(value.lower() == typed for value, _ in options):
        return []
    return [
        Proposal(kind, f"{before}{quoted(value)} ", f"{term.operator.name}:{quoted(value)}", detail)
        for value, detail in options[: _WHILE_TYPING if typed else None]
    ]


def _options(index: Index, operator: Operator, typed: str) -> tuple[str, list[tuple[str, str]]]:
    mailboxes = sorted(index.mailboxes.values(), key=prominence)
    if operator.kind == "person":
        found = contacts.matching(index, typed, _WHILE_TYPING if typed else _PEOPLE_LISTED)
        me = [("me", "Any of your addresses")] if "me".startswith(typed) else []
        return "person", me + [(person.address, person.name) for person in found]
    if operator.kind == "mailbox":
        options = {role: "In every account" for role in ROLES if any(box.role == role for box in mailboxes)}
        options["anywhere"] = "Trash and Junk too"
        options |= {box.name: box.account for box in mailboxes if box.name.lower() not in options}
    elif operator.kind == "account":
        options = dict.fromkeys(sorted(box.account for box in mailboxes), "Account")
    else:
        options = dict.fromkeys(operator.choices, operator.meaning)
    kind = operator.kind if operator.kind in ("mailbox", "account") else "operator"
    starts = words(typed)
    return kind, [(value, detail) for value, detail in options.items() if starts_words(starts, words(value))]
