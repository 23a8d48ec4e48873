"""Text to a tree. While it is being typed, every string within the limits is a query.

In a finished query, a filter that would be dropped or guessed at is an error.

query       = alternative*
alternative = unary ("OR" unary)*
unary       = "-"* [operator ":"] ("(" query ")" | '"' phrase '"' | word)
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from mailspur.errors import MailspurError
from mailspur.query import periods
from mailspur.query.operators import DATES, FRENCH_NAMES, OPERATORS, Operator, Value
from mailspur.query.tree import Logic, Node, combine
from mailspur.text.display import composed, printable
from mailspur.text.folding import fold, words

MAX_CHARACTERS = 2000
MAX_WORDS = 128
MAX_DEPTH = 10  # SQLite's parsers overflow a few levels further down.

_QUOTES = '"“”„«»'
_WORD = re.compile(rf"[^\s(){_QUOTES}]*")
_PHRASE = re.compile(rf"[{_QUOTES}](?P<words>[^{_QUOTES}]*)(?P<end>[{_QUOTES}]?)")
_WORDS_OF_A_DATE = re.compile(r"[\w'’./-]+(?: +\w[\w'’./-]*){0,5} ?(?![^\s()])")
_SPACES = re.compile(r"\s*")
_JOINERS = "-/._@'’"  # A reference, an address or an elision goes on after these.
# What these seek ends in a prefix, as plain words do, even in a finished query.
_SOUGHT_AS_WORDS = (Value.WORDS, Value.PERSON, Value.MESSAGE_ID)


@dataclass
class Term(Node):
    """A word or phrase as it was typed."""

    operator: Operator | None
    value: str
    start: int  # Of the value, or of its opening quote.
    quoted: bool
    typing: bool  # The query ends inside it, so more of it may come.
    spaced: bool = False  # From its operator, as prose would have it: "Save the date: June".
    excluded: bool = False  # By a minus before it, or before brackets around it.

    @property
    def is_starred(self) -> bool:
        return self.value.endswith("*") and not self.quoted

    @property
    def ends_in_prefix(self) -> bool:
        """Whether its last word is taken as half typed: that of `dev` or `jean.`, not of `C++`."""
        if self.is_starred:
            return True
        # An accent typed apart from its letter folds to nothing, and ends nothing.
        last = next((character for character in reversed(self.value) if fold(character)), " ")
        return self.typing and (last in _JOINERS or not fold(last).isspace())


@dataclass
class Parsed:
    text: str
    tree: Node | None
    terms: list[Term]  # In the order typed.
    account: str  # The exact name of one chosen outside the text, as in Raycast's dropdown.

    @property
    def being_typed(self) -> Term | None:
        return self.terms[-1] if self.terms and self.terms[-1].typing else None


def parse(text: str, account: str = "", *, finished: bool = False) -> Parsed:
    text = printable(text.encode("utf-8", "replace").decode())
    if len(text) > MAX_CHARACTERS or len(words(text)) > MAX_WORDS:
        raise _too_big(f"longer than {MAX_WORDS} words or {MAX_CHARACTERS:,} characters")
    parser = _Parser(text, is_finished=finished)
    return Parsed(text, parser.query(None, depth=0), parser.terms, account)


def quoted(value: str) -> str:
    """A name as one term of a query."""
    if _WORD.fullmatch(value) and ":" not in value and not value.startswith("-"):
        return value
    without_quotes = re.sub(f"[{_QUOTES}]", " ", value)
    return f'"{without_quotes}"'


class _Parser:
    def __init__(self, text: str, *, is_finished: bool) -> None:
        self.terms: list[Term] = []
        self._is_finished = is_finished
        self._text = text
        self._at = 0

    def query(self, operator: Operator | None, depth: int) -> Node | None:
        """`operator` is the one before the brackets, which applies to each word inside."""
        if depth > MAX_DEPTH:
            raise _too_big(f"more than {MAX_DEPTH} brackets deep")
        clauses: list[list[Node | None]] = []
        joiner = ""  # An OR or an AND that awaits what follows it.
        while self._skip_spaces():
            if self._take(")"):
                if depth:
                    break
            elif (word := self._peek(_WORD)) in (Logic.OR, Logic.AND):
                if joiner or not clauses:
                    self._require_more(f"{word} needs a word or a filter before it.")
                self._at += len(word)
                joiner = word
            else:
                if not (joiner == Logic.OR and clauses):
                    clauses.append([])
                clauses[-1].append(self._unary(operator, depth))
                joiner = ""
        if joiner:
            self._require_more(f"{joiner} needs a word or a filter after it.")
        return combine(Logic.AND, [combine(Logic.OR, clause) for clause in clauses])

    def _unary(self, operator: Operator | None, depth: int) -> Node | None:
        negated = spaced = False
        previous = self._text[self._at - 1] if self._at else " "
        if previous.isspace() or previous == "(":
            while self._take("-"):
                negated = not negated
        if named := self._next_operator():
            operator = named
            self._at = self._text.index(":", self._at) + 1
            spaced = self._skip_to_spaced_value()
        first_term = len(self.terms)
        node = self.query(operator, depth + 1) if self._take("(") else self._term(operator)
        if not any(words(term.value) for term in self.terms[first_term:]):
            if named:
                self._require_more(f"{named.name}: needs a value, as in {named.example}.")
            elif negated and not self._skip_spaces():  # Between words, a dash is punctuation.
                self._require_more("The last - needs a word or a filter after it.")
        if isinstance(node, Term):
            node.spaced = spaced and not self._is_finished
        if not negated:
            return node
        for term in self.terms[first_term:]:
            term.excluded = not term.excluded
        return combine(Logic.NOT, [node])

    def _term(self, operator: Operator | None) -> Term:
        start = self._at
        if phrase := _PHRASE.match(self._text, start):
            self._at = phrase.end()
            value = phrase["words"]
            typing = not phrase["end"] and not value[-1:].isspace()
        else:
            is_a_date = operator is not None and operator.value in DATES
            value = self._peek_date() if is_a_date else self._peek(_WORD)
            self._at += len(value)
            typing = self._at == len(self._text)
        if self._is_finished and operator and operator.value not in _SOUGHT_AS_WORDS:
            typing = False
        term = Term(operator, value.strip(), start, quoted=bool(phrase), typing=typing)
        self.terms.append(term)
        return term

    def _peek_date(self) -> str:
        """In `date:14 mars 2023` the value goes on after a space."""
        first, following = self._peek(_WORD), self._peek(_WORDS_OF_A_DATE)
        ends = [word.end() for word in re.finditer(r"\S+", following)]
        for end in reversed(ends):
            if first and periods.names_periods(following[:end]):
                return following[:end]
        is_last = self._at + len(following) == len(self._text)
        if first and is_last and not self._is_finished:
            _, _, being_typed = following.rpartition(periods.RANGE)
            if periods.could_become_period(being_typed):
                return following
        return first

    def _require_more(self, lack: str) -> None:
        if self._is_finished:
            raise MailspurError("bad_query", lack, "Complete it, or put it in quotes as text.")

    def _skip_to_spaced_value(self) -> bool:
        """People type `from: dupont` too, but in `from: is:unread` the value is still to come."""
        start = self._at
        if self._skip_spaces() and self._at > start:
            word = self._peek(_WORD)
            if self._next_operator() or word in (Logic.OR, Logic.AND) or word.startswith("-"):
                self._at = start
        return self._at > start

    def _next_operator(self) -> Operator | None:
        name, colon, _ = self._peek(_WORD).partition(":")
        if not colon:
            return None
        return OPERATORS.get(name.lower()) or FRENCH_NAMES.get(composed(name).lower())

    def _skip_spaces(self) -> bool:
        """Returns whether anything follows them."""
        self._at += len(self._peek(_SPACES))
        return self._at < len(self._text)

    def _peek(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._at)
        return found[0] if found else ""

    def _take(self, character: str) -> bool:
        if not self._text.startswith(character, self._at):
            return False
        self._at += 1
        return True


def _too_big(how: str) -> MailspurError:
    return MailspurError("query_too_big", f"The query is {how}.", "Search for a few words of it.")
