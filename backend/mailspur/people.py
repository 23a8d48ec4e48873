"""Who the user is, which of their addresses goes with whom, and which address a person has now.

Nothing else decides these. docs/contributing/people.md has the rules and their reasons.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mailspur import settings
from mailspur.index import contacts
from mailspur.index.reader import Index, remembered
from mailspur.index.records import Message
from mailspur.model import GMAIL, Person, Role, plain_address
from mailspur.query.parser import quoted
from mailspur.text import display
from mailspur.text.folding import starts_words, words

if TYPE_CHECKING:  # Only a sync passes these, and a keystroke is spared their import.
    from mailspur.index.tallies import SentMail, Signer

# An address is out of use once another has been used this long after it.
_YEAR = 365 * 86_400
# People do write to themselves, but far less than to others.
_SENT_FOR_EACH_TO_ONESELF = 10
_SENT_UNDER_ANOTHER_NAME = 20  # A few messages can have been put in Sent by mistake.
# Nobody has more addresses, and a Sent mailbox full of other people's mail would slow each sync.
_MOST_SIGNERS = 30
_FEWEST_CANDIDATES = 12
_MOST_NAMESAKES = 50
# Many firms have a “Service Client”.
_NOT_IN_A_NAME = words(
    """service services client clients clientèle équipe accueil secrétariat comptabilité
    facturation commercial agence direction ressources contact info support team customer sales
    accounts billing help desk office resources admin"""
)
_UNKNOWN_ACCOUNT = "?"  # Under which a migration lists the addresses of all accounts.
_ADDRESS = re.compile(r"""[^\s<>"(:]+@[^\s<>"),;]+""")


# Is this me?


def identify(accounts: Mapping[str, Sequence[str]], sent: SentMail) -> set[str]:
    """The user's addresses, as the index spells them. Each sync asks, and keeps the answer."""
    own = _with_spellings({each for listed in accounts.values() for each in listed}, sent)
    signers = sent.signers()
    known = [signer for signer in signers if signer.address in own]
    # The most frequent come first: they are the user, if macOS gave no address for an account.
    for signer in sorted(signers, key=lambda each: not _has_name_of(each, known))[:_MOST_SIGNERS]:
        if signer.address not in own and _is_the_user(signer, known, own, sent):
            own.add(signer.address)
            known.append(signer)
    return _with_spellings(own, sent)


def own_addresses(index: Index) -> list[str]:
    return sorted({*index.state.own, *_default_sender(index)})


def _is_the_user(signer: Signer, known: list[Signer], own: set[str], sent: SentMail) -> bool:
    if _has_name_of(signer, known):
        return True
    if any(_are_colleagues(signer, user) for user in known):
        return False
    # Received mail that was put in Sent is to the user, and mail sent for another has a Sender.
    received = sent.count_received(signer.address, own, most=signer.messages)
    name = _name(signer.name)
    is_a_stranger = len(name) > 1 and not any(name & _name(user.name) for user in known)
    fewest = _SENT_UNDER_ANOTHER_NAME if is_a_stranger and own else 1
    needed = max(fewest, received * _SENT_FOR_EACH_TO_ONESELF)
    return needed <= signer.messages and needed == sent.count_submitted(
        signer.address, own, most=needed
    )


def _has_name_of(signer: Signer, others: list[Signer]) -> bool:
    """A first name alone is too common to count."""
    name = _name(signer.name)
    return len(name) > 1 and any(name == _name(other.name) for other in others)


def _are_colleagues(one: Signer, other: Signer) -> bool:
    """Two names at one domain, as in a Sent mailbox that a team shares."""
    name, other_name = _name(one.name), _name(other.name)
    is_same_domain = one.address.partition("@")[2] == other.address.partition("@")[2]
    return is_same_domain and not (name <= other_name or other_name <= name)


def _with_spellings(addresses: set[str], sent: SentMail) -> set[str]:
    plain = set(map(plain_address, addresses))
    found = set()
    for address in plain:
        local, _, domain = address.partition("@")
        start, end = (local[:1], "mail.com") if domain in GMAIL else (local, domain)
        found.update(sent.addresses_between(start, end))
    return addresses | {address for address in found if plain_address(address) in plain}


def _name(name: str) -> frozenset[str]:
    """The same for “Hélène Martin” and “MARTIN, Helene”."""
    return frozenset(words(name))


def _default_sender(index: Index) -> list[str]:
    chosen = _ADDRESS.findall(settings.FROM.text().lower())[-1:]
    return [address for address in chosen if not index.state.hides(address)]


# Which of my addresses?


class User:
    """The addresses that the user writes from, and the choice among them."""

    def __init__(self, index: Index) -> None:
        self._index = index
        # Until it has been synced, a migrated index takes every sender in Sent for the user.
        listed = index.state.addresses_by_account.get(_UNKNOWN_ACCOUNT)
        own = [*listed, *_default_sender(index)] if listed else own_addresses(index)
        self._own = set(map(plain_address, own))

    def has(self, address: str) -> bool:
        return plain_address(address) in self._own

    @cached_property
    def senders(self) -> list[str]:
        """Those that Mail can be expected to send from. It silently replaces any other."""
        of_accounts = [each for addresses in self._by_account.values() for each in addresses]
        return sorted({*of_accounts, *_default_sender(self._index)})

    @property
    def has_a_choice(self) -> bool:
        accounts = {box.account_id for box in self._index.mailboxes.values() if box.account_id}
        return len(self.senders) != 1 or len(accounts) > 1

    def sender_for(self, message: Message, delivered_to: str = "") -> Person | None:
        """The address that a message reached or, for the user's own, left from.

        One that its readers saw comes first, so that a reply reveals no other.
        """
        delivered = self._usable(_ADDRESS.findall(delivered_to.lower()))
        found = self.named_in(message) or delivered or self._of_accounts_holding(message)
        return self.signing(found[0]) if found else None

    def named_in(self, message: Message) -> list[str]:
        """The user's addresses in From, To and Cc; first those of an account that holds it."""
        people = [message.sender, *message.recipients("to"), *message.recipients("cc")]
        here = self._of_accounts_holding(message)
        named = self._usable(person.address for person in people)
        return sorted(named, key=lambda address: address not in here)

    def sender_to(self, recipients: Iterable[Person]) -> Person | None:
        """That of the last exchange with the first of these people who has had one."""
        for person in recipients:
            if not self.has(person.address):
                message = contacts.last_exchange(self._index, person.address.lower(), bulk=True)
                if message and (sender := self.sender_for(message)):
                    return sender
        return None

    def signing(self, address: str) -> Person:
        """With the user's name, since Mail adds none to a bare address."""
        sent = [self._last_sent.get(address.lower()), *self._last_sent.values()]
        names = [message.sender.name for message in sent if message and message.sender.name]
        name = names[0] if names else contacts.person(self._index, address.lower()).name
        return Person(name, address)

    def account_of(self, address: str) -> str:
        """Its id, or "". An address that is also another account's login comes last in that one."""
        ranks = {
            account: addresses.index(usable)
            for usable in self._usable([address.lower()])
            for account, addresses in self._by_account.items()
            if usable in addresses
        }
        return min(ranks, key=ranks.__getitem__, default="")

    def is_stranger(self, address: str) -> bool:
        """Whether no mail came from it, and the user sent it none."""
        return not self.has(address) and not contacts.last_exchange(
            self._index, address.lower(), bulk=True
        )

    def _of_accounts_holding(self, message: Message) -> list[str]:
        accounts = [mailbox.account_id for mailbox in message.mailboxes]
        return [each for account in accounts for each in self._by_account.get(account, [])]

    def _usable(self, addresses: Iterable[str]) -> list[str]:
        """Those that are the user's, each in a spelling that Mail can send from."""
        longest_first = sorted(self.senders, key=len, reverse=True)
        spellings = {plain_address(each): each for each in longest_first}
        return [
            address if address in self.senders else spellings[plain_address(address)]
            for address in addresses
            if plain_address(address) in spellings
        ]

    @cached_property
    def _last_sent(self) -> dict[str, Message]:
        """By address, the most used first."""
        own = [each for each in contacts.signers(self._index) if self.has(each) and "@" in each]
        return {each: last for each in own if (last := contacts.last_sent(self._index, each))}

    @cached_property
    def _by_account(self) -> dict[str, list[str]]:
        """The addresses of each account, its usual one first. macOS may not list them all."""
        listed = self._index.state.addresses_by_account
        newest = max((message.date for message in self._last_sent.values()), default=0)
        found: defaultdict[str, list[str]] = defaultdict(list)
        for address, message in self._last_sent.items():
            for account in {box.account_id for box in message.mailboxes if box.role is Role.SENT}:
                is_listed = address in listed.get(account, [])
                is_all_there_is = bool(account) and not listed.get(account)
                if is_listed or is_all_there_is or message.date > newest - _YEAR:
                    found[account].append(address)
        for account, addresses in listed.items():
            found[account] += addresses
        return dict(found)


# Which address of theirs?


@dataclass(frozen=True)
class Contact:
    """One address of a person."""

    person: Person
    written_to: int  # How many times.
    last_used: int  # The date of the last mail from it, or from the user to it. 0 if there is none.


def matching(
    index: Index, typed: str, limit: int, *, leaving_out: Collection[str] = ()
) -> list[Contact]:
    """Those whose name or address has words that start so, the likeliest first."""
    most = max(limit, _FEWEST_CANDIDATES) + len(leaving_out)
    candidates = contacts.most_written_to(index, typed, most)
    found = [_contact(index, *each) for each in candidates if each[0] not in leaving_out]
    in_use = _in_use(found)
    by_person = _by_person(sorted(found, key=lambda each: each not in in_use))
    return [each for addresses in by_person for each in _latest_first(addresses)][:limit]


def current_addresses(index: Index, typed: str) -> list[Contact]:
    """Those that the likeliest person has in use. Among several, only the user can choose."""
    likeliest = matching(index, typed, 1)
    name = likeliest[0].person.name if likeliest else ""
    if not _name(name):
        return likeliest
    candidates = contacts.most_written_to(index, f"{typed} {name}", _FEWEST_CANDIDATES)
    found = [_contact(index, address, written_to) for address, written_to in candidates]
    theirs = [contact for contact in found if _name(contact.person.name) == _name(name)]
    return _latest_first(_in_use(theirs)) or likeliest


def possibly_meant(index: Index, typed: str) -> list[Contact]:
    """Every address that a name could stand for, where nobody is shown a guess before it counts."""
    found = matching(index, typed, _FEWEST_CANDIDATES)
    exchanged = [contact for contact in found if contact.last_used]
    named = [contact for contact in exchanged if _name(contact.person.name) == _name(typed)]
    is_whole_name = named and len(_name(typed)) > 1
    by_person = _by_person(named if is_whole_name else exchanged)
    return [contact for theirs in by_person for contact in _latest_first(_in_use(theirs)) or theirs]


@dataclass(frozen=True)
class Correspondent:
    """A person, with all their addresses."""

    name: str
    addresses: list[str]  # The current one first.
    last_used: int  # 0 if no mail came from them but in bulk, and the user sent them none.
    recipient: str  # What to write to: an address, or their name if the user has to choose.

    @property
    def query(self) -> str:
        """The search for all mail with them."""
        return f"person:{quoted(self.addresses[0])}"

    def to_json(self) -> dict[str, object]:
        last = display.iso(self.last_used) if self.last_used else None
        return {
            "name": self.name,
            "addresses": self.addresses,
            "last_exchange": last,
            "query": self.query,
        }


def look_up(index: Index, typed: str, limit: int) -> list[Correspondent]:
    """Those whose name or address has words that start so, the likeliest first."""
    found: list[Correspondent] = []
    seen = set() if typed else set(index.state.own)
    for address, _ in contacts.most_written_to(index, typed, limit * _FEWEST_CANDIDATES):
        if "@" in address and address not in seen and len(found) < limit:
            found.append(with_address(index, address, typed))
            seen.update(found[-1].addresses)
    return found


def with_address(index: Index, address: str, typed: str = "") -> Correspondent:
    """Of their addresses in use, one that was `typed` is the current one."""
    theirs = _namesakes(index, address)
    in_use = _in_use(theirs) or theirs
    meant = [each for each in in_use if starts_words(words(typed), words(str(each.person)))]
    meant = meant or in_use
    # Anyone can borrow a name, so an address that is written to stays first for a year.
    newest = max(each.last_used for each in theirs)
    trusted = [each for each in meant if each.written_to and each.last_used > newest - _YEAR]
    ordered = sorted(
        _latest_first(theirs), key=lambda each: (each not in meant, each not in trusted)
    )
    current = ordered[0].person
    recipient = current.address if len(meant) == 1 else " ".join(words(current.name))
    return Correspondent(current.name, [each.person.address for each in ordered], newest, recipient)


@remembered
def _namesakes(index: Index, address: str) -> list[Contact]:
    """The addresses that have the same name as this one, if that is a person's full name."""
    name = contacts.person(index, address).name
    found = []
    if len(_name(name)) > 1 and _name(name).isdisjoint(_NOT_IN_A_NAME):
        found = [
            _contact(index, other, written_to)
            for other, written_to in contacts.most_written_to(index, name, _MOST_NAMESAKES)
            if _name(contacts.person(index, other).name) == _name(name)
        ]
    # Services and spammers write in people's names, and their mail is in bulk or in Junk.
    found = [c for c in found if c.last_used or not contacts.has_written(index, c.person.address)]
    if any(contact.person.address == address for contact in found):
        return found
    return [_contact(index, address, written_to=0)]


def _by_person(found: list[Contact]) -> list[list[Contact]]:
    by_name: defaultdict[object, list[Contact]] = defaultdict(list)
    for contact in found:
        by_name[_name(contact.person.name) or contact.person.address].append(contact)
    return list(by_name.values())


def _contact(index: Index, address: str, written_to: int) -> Contact:
    # Notifications borrow the names of people, and say nothing of where those can be reached.
    last = contacts.last_exchange(index, address, bulk=False)
    return Contact(contacts.person(index, address), written_to, last.date if last else 0)


def _in_use(found: list[Contact]) -> list[Contact]:
    """Anyone can borrow a name, so only an address that the user writes to can retire another."""
    trusted = [contact for contact in found if contact.written_to] or found
    newest = max((contact.last_used for contact in trusted), default=0)
    return [contact for contact in found if contact.last_used > newest - _YEAR]


def _latest_first(found: list[Contact]) -> list[Contact]:
    return sorted(found, key=lambda contact: -contact.last_used)
