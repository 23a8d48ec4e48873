"""What each term asks of the index. After this step, nothing the user typed is left as typed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from urllib.parse import unquote

from mailspur import people
from mailspur.documents.formats import extensions_of
from mailspur.errors import AmbiguousDateError, MailspurError
from mailspur.index import contacts, lookups
from mailspur.index.matching import Scope
from mailspur.index.reader import Index
from mailspur.index.records import Mailbox
from mailspur.index.schema import MARK, address_token
from mailspur.model import Role
from mailspur.query import filters, tree
from mailspur.query.operators import ANYWHERE, DATES, ME, ROLES, SYNONYMS, Operator, Value
from mailspur.query.parser import Parsed, Term
from mailspur.query.tree import Column, Group, Logic, Match, Node, Trait, combine
from mailspur.search.typed_words import PlainWords, WordReader
from mailspur.text import display
from mailspur.text.folding import starts_words, words


@dataclass
class ResolvedQuery:
    parsed: Parsed
    tree: Node | None = None
    scope: Scope = Scope.KEPT
    sought: list[Match] = field(default_factory=list)  # The words to rank by and to mark.
    dates: list[str] = field(default_factory=list)  # How each doubtful date was read.
    # Typed with no operator, quote, OR or minus, and so something that a near match may lack.
    plain: list[PlainWords] = field(default_factory=list)
    unsearchable: str = ""  # Symbols that were typed with no word.

    @property
    def explanation(self) -> str:
        text = tree.describe(self.tree) if self.tree else "all mail"
        return f"{text}, leaving out Trash and Junk" if self.scope is Scope.KEPT else text

    @property
    def mailboxes(self) -> frozenset[int]:
        return tree.mailboxes_in(self.tree)


def resolve(parsed: Parsed, index: Index) -> ResolvedQuery:
    query = ResolvedQuery(parsed)
    resolver = _Resolver(index, query)
    query.tree = resolver.all_of(tree.clauses(parsed.tree), is_whole_query=True)
    # Symbols are not indexed. Beside a word they are punctuation; without one, leaving them out
    # would list all mail as if it matched.
    symbols = [term.value for term in parsed.terms if term.value and not words(term.value)]
    if symbols and not query.sought:
        query.unsearchable = " ".join(symbols)
        query.tree = tree.Constant(f"nothing, as “{query.unsearchable}” holds no word", False)
    if parsed.account:
        query.tree = combine(Logic.AND, [query.tree, resolver.chosen_account(parsed.account)])
    _keep_mailboxes_within_accounts(tree.clauses(query.tree))
    return query


def _keep_mailboxes_within_accounts(clauses: list[Node]) -> None:
    """`account:work in:inbox` is that account's inbox, wherever else a message has a copy."""
    places = [clause for clause in clauses if isinstance(clause, tree.InMailboxes)]
    in_accounts = {key for place in places if place.is_account for key in place.keys}
    for place in places if in_accounts else []:
        place.keys = [key for key in place.keys if key in in_accounts]


class _Resolver:
    """Each reader of a value returns None while that value says nothing yet."""

    def __init__(self, index: Index, query: ResolvedQuery) -> None:
        self._query = query
        self._index = index
        self._mailboxes = list(index.mailboxes.values())
        self._word_reader = WordReader(index, query.sought, query.dates)
        self._readers: dict[Value, Callable[[Operator, Term], Node | None]] = {
            Value.PERSON: self._person,
            Value.CHOICE: self._choice,
            Value.MAILBOX: self._mailbox,
            Value.ACCOUNT: self._account,
            Value.MESSAGE_ID: self._message_id,
            **dict.fromkeys((Value.LEAST_SIZE, Value.GREATEST_SIZE), filters.size),
            **dict.fromkeys((Value.LEAST_AGE, Value.GREATEST_AGE), filters.age),
            **dict.fromkeys(DATES, self._date),
        }

    def all_of(self, nodes: list[Node], *, is_whole_query: bool = False) -> Node | None:
        clauses: list[Node | None] = []
        while nodes:
            if run := _leading_words(nodes):
                read = self._word_reader.read(run)
                clauses += [each.clause for each in read]
                if is_whole_query and not run[0].operator:
                    self._query.plain += read
                nodes = nodes[len(run) :]
            else:
                clauses.append(self._node(nodes[0]))
                nodes = nodes[1:]
        return combine(Logic.AND, clauses)

    def chosen_account(self, name: str) -> Node:
        return self._in_accounts(name, [box for box in self._mailboxes if box.account == name])

    def _node(self, node: Node) -> Node | None:
        if isinstance(node, Group) and node.logic is Logic.AND:
            return self.all_of(node.children)
        if isinstance(node, Group):
            return combine(node.logic, [self.all_of([child]) for child in node.children])
        assert isinstance(node, Term)
        if not node.operator or node.operator.value is Value.WORDS:
            return self._word_reader.match(node)
        try:
            return self._readers[node.operator.value](node.operator, node) if node.value else None
        except MailspurError as error:
            if isinstance(error, AmbiguousDateError) or not node.spaced:
                raise
            return self._as_prose(node.operator, node)

    def _message_id(self, operator: Operator, term: Term) -> Node | None:
        typed = term.value
        if typed.startswith("message:"):  # The link that Copy Link gives.
            typed = unquote(typed.removeprefix("message:").lstrip("/"))
        if seqs := lookups.with_message_id(self._index, typed.strip("<>")):
            return tree.AmongMessages(f"the Message-ID {typed}", seqs)
        return self._as_prose(operator, term)  # As in "order id:4471".

    def _as_prose(self, operator: Operator, term: Term) -> Node | None:
        prose = f"{operator.name} {term.value}"
        return self._word_reader.match(replace(term, operator=None, value=prose, quoted=True))

    def _person(self, operator: Operator, term: Term) -> Node | None:
        typed = display.one_line(term.value).lower().strip("<>,;").removeprefix("mailto:")
        if typed in ME and not term.quoted:
            addresses = people.own_addresses(self._index)
            if not addresses:
                cause = f"“{typed}” is unknown: no account or sent message gives your address."
                raise MailspurError("no_own_address", cause, "Search for your address instead.")
        elif "@" in typed and contacts.is_known(self._index, typed):
            addresses = [typed]
            if operator.name == "person":
                addresses = people.with_address(self._index, typed).addresses
        else:
            return self._word_reader.match(term)
        matches = [
            Match(f"{operator.name}:{address}", [address_token(address)], operator.columns)
            for address in addresses
        ]
        return combine(Logic.OR, matches)

    def _choice(self, operator: Operator, term: Term) -> Node | None:
        choice = filters.choice(operator, term)
        if isinstance(choice, Trait):
            user = people.own_addresses(self._index) if choice in tree.TURNS else []
            return tree.HasTrait(f"{operator.name} {choice}", choice, user)
        # In the index, a mark ends each file's name.
        endings = [
            Match(f"a .{extension} file", [extension, MARK], (Column.FILENAMES,))
            for extension in extensions_of(choice)
        ]
        return combine(Logic.OR, endings)

    def _mailbox(self, operator: Operator, term: Term) -> Node | None:
        typed = " ".join(words(term.value))
        if not typed:
            return None
        found = [box for box in self._mailboxes if box.role == SYNONYMS.get(typed, typed)]
        found = found or mailboxes_named(self._mailboxes, typed, lambda box: box.name)
        begun = [name for name in (*ROLES, ANYWHERE) if term.typing and name.startswith(typed)]
        if typed == ANYWHERE or (not found and begun == [ANYWHERE]):
            self._include_discarded(term)
            return tree.Constant(ANYWHERE, True)
        found = found or [box for box in self._mailboxes if box.role in begun]
        if not found and begun and typed not in ROLES:
            return None
        if not found:
            hint = f"There are: {', '.join(sorted({box.name for box in self._mailboxes}))}."
            raise MailspurError("no_such_mailbox", f"No mailbox is called “{term.value}”.", hint)
        if any(box.role.is_discarded for box in found):
            self._include_discarded(term)
        names = " or ".join(sorted(map(str, found)))
        inside = _with_subfolders(found, self._mailboxes)
        if len(inside) > len(found):
            names += " or a folder inside"
        return tree.InMailboxes(f"in {names}", [box.key for box in inside])

    def _include_discarded(self, term: Term) -> None:
        if not term.excluded:
            self._query.scope = Scope.ALL

    def _account(self, operator: Operator, term: Term) -> Node | None:
        if not words(term.value):
            return None
        found = mailboxes_named(self._mailboxes, term.value, lambda box: box.account)
        return self._in_accounts(term.value, found)

    def _in_accounts(self, typed: str, found: list[Mailbox]) -> Node:
        if not found:
            hint = f"There are: {', '.join(sorted({box.account for box in self._mailboxes}))}."
            raise MailspurError("no_such_account", f"No account is called “{typed}”.", hint)
        names = " or ".join(sorted({box.account for box in found}))
        return tree.InMailboxes(f"account {names}", [box.key for box in found], is_account=True)

    def _date(self, operator: Operator, term: Term) -> Node | None:
        during = filters.date(operator, term)
        if during and filters.is_doubtful_date(term):
            self._query.dates.append(during.description)
        return during


def _leading_words(nodes: list[Node]) -> list[Term]:
    """The unquoted words that these start with, as far as they are sought in the same place."""
    first = nodes[0]
    if not isinstance(first, Term) or first.excluded:
        return []
    if first.operator and first.operator.value is not Value.WORDS:
        return []
    run = takewhile(
        lambda node: isinstance(node, Term) and not node.quoted and node.operator is first.operator,
        nodes,
    )
    return [term for term in run if isinstance(term, Term)]


def mailboxes_named(
    mailboxes: Iterable[Mailbox], typed: str, name_of: Callable[[Mailbox], str]
) -> list[Mailbox]:
    """Those whose name is the text; failing that, has its words; failing that, their beginnings."""
    wanted = words(typed)
    names = [(mailbox, words(name_of(mailbox))) for mailbox in mailboxes]
    return (
        [mailbox for mailbox, name in names if name == wanted]
        or [mailbox for mailbox, name in names if all(word in name for word in wanted)]
        or [mailbox for mailbox, name in names if starts_words(wanted, name)]
    )


def names_account(typed: str, mailbox: Mailbox) -> bool:
    """Whether a typed word stands for its account, and not only for the mailbox's own name."""
    typed_words = words(typed)
    return any(
        typed_words.count(word) > 1 or not starts_words([word], words(mailbox.name))
        for word in typed_words
        if starts_words([word], words(mailbox.account))
    )


def _with_subfolders(parents: list[Mailbox], mailboxes: list[Mailbox]) -> list[Mailbox]:
    """Some servers keep every folder inside the Inbox, so that one stands for itself alone."""
    folders = tuple(f"{parent.name}/" for parent in parents if parent.role is not Role.INBOX)
    return [each for each in mailboxes if each in parents or each.name.startswith(folders)]
