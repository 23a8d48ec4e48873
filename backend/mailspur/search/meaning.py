"""What each term asks of the index. After this step, nothing the user typed is left as typed."""

from __future__ import annotations

from mailspur import display
from mailspur.errors import MailspurError
from mailspur.folding import words
from mailspur.index.reader import Index, listed
from mailspur.index.records import KINDS
from mailspur.index.schema import MARK, address_token
from mailspur.search.operators import ROLES, Operator
from mailspur.search.parser import Group, Node, Parsed, Term, combine
from mailspur.search.prefixes import whole_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mailspur.index.records import Mailbox

END_OF_TIME = 1 << 40

_STATES = {"unread": "m.unread", "read": "NOT m.unread", "flagged": "m.flag NOT NULL"}
_SYNONYMS = {"starred": "flagged", "attachments": "attachment", "spam": "junk", "bin": "trash", "draft": "drafts"}
_EXAMPLES = {"date": "2023, 2023-04, 2023-04-11 or 25/04/2023", "age": "3d, 2w, 6m or 1y", "size": "500K or 2.5M"}


class Match(Node):
    """Folded words in a row, in `columns` or anywhere."""

    def __init__(self, tokens: list[str], columns: str, description: str, *, prefix: bool = False) -> None:
        self.tokens = tokens
        self.columns = columns
        self.description = description
        self.prefix = prefix
        self.whole_words: list[str] = []  # Every word that the prefix stands for, if they have been looked up.

    def within(self, columns: str) -> Match:
        narrowed = Match(self.tokens, columns, self.description, prefix=self.prefix)
        narrowed.whole_words = self.whole_words
        return narrowed

    @property
    def is_telling(self) -> bool:
        """The first letter or two of a word are in nearly everything, and single nothing out."""
        return not (self.prefix and len(self.tokens) == 1 and len(self.tokens[0]) < 3 and self.tokens[0].isascii())


class Condition(Node):
    """SQL over the message `m`, made of our own words and integers."""

    def __init__(self, sql: str, description: str) -> None:
        self.sql = sql
        self.description = description


class During(Condition):
    def __init__(self, start: int, end: int, description: str) -> None:
        super().__init__(f"m.date >= {start} AND m.date < {end}", description)
        self.start = start
        self.end = end


class Meaning:
    def __init__(self, parsed: Parsed, index: Index, size_column: str = "m.size") -> None:
        self._index = index
        self._size_column = size_column
        self.includes_discarded = False  # Trash and Junk were asked for.
        self.sought: list[Match] = []  # The words that results should have, to rank and to mark.
        self.dates: list[str] = []  # How each date was read.
        self.tree = self._resolve(parsed.tree, negated=False)

    def explanation(self) -> str:
        scope = "" if self.includes_discarded else ", leaving out Trash and Junk"
        return (_describe(self.tree, outermost=True) if self.tree else "all mail") + scope

    def _resolve(self, node: Node | None, *, negated: bool) -> Node | None:
        if isinstance(node, Group):
            negated ^= node.kind == "NOT"
            return combine(node.kind, [self._resolve(child, negated=negated) for child in node.children])
        if not isinstance(node, Term) or not node.value:
            return None
        try:
            return self._term(node, negated)
        except MailspurError as error:
            if not (node.operator and node.spaced) or error.code == "ambiguous_date":
                raise
            prose = Term(None, f"{node.operator.name} {node.value}", node.start, quoted=True, typing=node.typing)
            return self._words(prose, negated)

    def _term(self, node: Term, negated: bool) -> Node | None:
        operator = node.operator
        if not operator or operator.kind == "words":
            return self._words(node, negated)
        if operator.kind == "person":
            return self._person(operator, node, negated)
        if operator.kind == "mailbox":
            return self._mailbox(node, negated)
        if operator.kind == "account":
            return self._account(node)
        return _choice(operator, node) if operator.choices else self._quantity(operator, node)

    def _words(self, term: Term, negated: bool) -> Node | None:
        tokens = words(term.value)
        if not tokens:
            return None
        # Half a word is never excluded: `-re` must not hide every "réunion".
        prefix = term.typing and not negated
        name, columns = (f"{term.operator.name}:", term.operator.columns) if term.operator else ("", "")
        match = Match(tokens, columns, f"{name}“{' '.join(tokens)}{'…' * prefix}”", prefix=prefix)
        if prefix:
            match.whole_words = whole_words(self._index, tokens)
        if not negated:
            self.sought.append(match)
        return match

    def _person(self, operator: Operator, term: Term, negated: bool) -> Node | None:
        value = display.one_line(term.value).lower().strip("<>,;").removeprefix("mailto:")
        if value == "me" and not term.quoted:
            addresses = self._index.own_addresses()
            if not addresses:
                raise MailspurError(
                    "no_own_address",
                    "“me” is unknown: no account or sent message gives your address.",
                    "Search for your address instead.",
                )
        else:
            addresses = self._index.column("SELECT address FROM people WHERE address = ? LIMIT 1", (value,))
        if "@" not in "".join(addresses):
            return self._words(term, negated)
        return combine("OR", [Match([address_token(a)], operator.columns, f"{operator.name}:{a}") for a in addresses])

    def _mailbox(self, term: Term, negated: bool) -> Node | None:
        value = " ".join(words(term.value))
        if not value:
            return None
        everything = list(self._index.mailboxes.values())
        role = _SYNONYMS.get(value, value)
        found = [box for box in everything if box.role == role] or named(everything, value, "name")
        begun = [name for name in (*ROLES, "anywhere") if term.typing and name.startswith(value)]
        if value == "anywhere" or (not found and begun == ["anywhere"]):
            self.includes_discarded |= not negated
            return Condition("1", "anywhere")
        found = found or [box for box in everything if box.role in begun]
        if not found and value not in ROLES and begun:
            return None
        if not found:
            raise MailspurError(
                "no_such_mailbox", f"No mailbox is called “{term.value}”.", "Type in: alone to list the mailboxes."
            )
        self.includes_discarded |= not negated and any(box.role in ("trash", "junk") for box in found)
        return _within(found, f"in {' or '.join(sorted(map(str, found)))}")

    def _account(self, term: Term) -> Node | None:
        if not words(term.value):
            return None
        found = named(list(self._index.mailboxes.values()), term.value, "account")
        if not found:
            accounts = ", ".join(sorted({box.account for box in self._index.mailboxes.values()}))
            raise MailspurError("no_such_account", f"No account is called “{term.value}”.", f"There are: {accounts}.")
        return _within(found, f"account {' or '.join(sorted({box.account for box in found}))}")

    def _quantity(self, operator: Operator, term: Term) -> Node | None:
        from mailspur.search import quantities

        name, kind = operator.name, operator.kind
        if kind == "size" and (size := quantities.size(term.value)) is not None:
            return Condition(
                f"{self._size_column} {'>' if name == 'larger' else '<'} {size}", f"{name} than {size:,} bytes"
            )
        if kind == "age" and (moment := quantities.moment_ago(term.value)) is not None:
            if name == "newer_than":
                return During(moment, END_OF_TIME, f"since {display.day_and_time(moment)}")
            return During(0, moment, f"before {display.day_and_time(moment)}")
        if kind == "date" and (period := quantities.period(term.value)):
            start, end, word = {
                "date": (period.start, period.end, "during"),
                "after": (period.start, END_OF_TIME, "since"),
                "before": (0, period.start, "before"),
            }[name]
            if not term.value[:4].isdigit():
                self.dates.append(f"{word} {period.name}")
            return During(start, end, f"{word} {period.name}")
        if term.typing and quantities.is_unfinished(kind, term.value):
            return None
        raise _bad_value(operator, term, _EXAMPLES[kind])


def named(mailboxes: list[Mailbox], text: str, attribute: str) -> list[Mailbox]:
    """Those whose name is the text; failing that, has its words; failing that, has words that start so."""
    wanted = words(text)
    names = [(mailbox, words(getattr(mailbox, attribute))) for mailbox in mailboxes]
    return (
        [mailbox for mailbox, name in names if name == wanted]
        or [mailbox for mailbox, name in names if all(word in name for word in wanted)]
        or [mailbox for mailbox, name in names if starts_words(wanted, name)]
    )


def starts_words(typed: list[str], name: list[str]) -> bool:
    return all(any(word.startswith(start) for word in name) for start in typed)


def _within(mailboxes: list[Mailbox], description: str) -> Condition:
    keys = listed([mailbox.key for mailbox in mailboxes])
    return Condition(f"m.place IN (SELECT place FROM places WHERE mailbox IN ({keys}))", description)


def _choice(operator: Operator, term: Term) -> Node | None:
    typed = term.value.lower()
    spellings = {choice: choice for choice in operator.choices}
    spellings |= {synonym: choice for synonym, choice in _SYNONYMS.items() if choice in spellings}
    choice = next((c for s, c in spellings.items() if s == typed or (term.typing and s.startswith(typed))), None)
    if choice is None:
        raise _bad_value(operator, term, ", ".join(operator.choices))
    if choice in KINDS:
        return combine("OR", [Match([name, MARK], "filenames", f"a .{name} file") for name in KINDS[choice]])
    return Condition(_STATES.get(choice, "m.has_files"), f"{operator.name} {choice}")


def _bad_value(operator: Operator, term: Term, expected: str) -> MailspurError:
    return MailspurError("bad_query", f"{operator.name}: does not understand “{term.value}”.", f"Try {expected}.")


def _describe(node: Node, *, outermost: bool = False) -> str:
    if isinstance(node, (Match, Condition)):
        return node.description
    assert isinstance(node, Group)
    text = f" {node.kind} ".join([_describe(child) for child in node.children])
    return f"NOT {text}" if node.kind == "NOT" else text if outermost else f"({text})"
