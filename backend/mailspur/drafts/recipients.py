"""Recipients as people type and paste them."""

from __future__ import annotations

from mailspur.errors import MailspurError
from mailspur.model import Person
from mailspur.text.display import one_line

_CURLY_QUOTES = "“”„«»"
_INVISIBLE_MARKS = "\u200b\u200e\u200f\u2060\ufeff"
_PASTED = str.maketrans(_CURLY_QUOTES, '"' * len(_CURLY_QUOTES), _INVISIBLE_MARKS)
_NEVER_IN_AN_ADDRESS = frozenset('()<>[]:;,\\" ')
_LONGEST_ADDRESS = 254  # RFC 5321


def parse_recipients(text: str) -> list[Person]:
    by_address: dict[str, Person] = {}
    surname = ""
    for piece, separator in split(text):
        if surname and "<" not in piece[1:]:
            raise _not_an_address(surname)
        if not surname and may_be_surname(piece, separator):
            surname = piece
            continue
        for person in _people(f"{surname}, {piece}" if surname else piece):
            by_address.setdefault(person.address.lower(), person)
        surname = ""
    if surname:
        raise _not_an_address(surname)
    return list(by_address.values())


def is_valid(recipients: str) -> bool:
    try:
        parse_recipients(recipients)
    except MailspurError:
        return False
    return True


def may_be_surname(piece: str, separator: str) -> bool:
    """Outlook writes `Dupont, Jean <address>`, with no quotes."""
    capitalised_words = sum(word[0].isupper() for word in piece.split())
    return separator == "," and "@" not in piece and capitalised_words == 1


def _tidy(text: str) -> str:
    """Undo what pasting brings: curly quotes, invisible marks, Outlook's `[mailto:address]`."""
    first, *links = text.translate(_PASTED).split("[mailto:")
    return "<".join([first, *(link.replace("]", ">", 1) for link in links)])


def split(typed: str) -> list[tuple[str, str]]:
    """Each stretch between separators, and the separator after it."""
    text = _tidy(typed)
    pieces, start, quoted = [], 0, False
    for position, character in enumerate(text):
        if character == '"' and text[position - 1 : position] != "\\":
            quoted = not quoted
        elif character in ",;\r\n\t>" and not quoted:
            end = position + 1 if character == ">" else position  # The bracket is kept.
            pieces.append((text[start:end], character))
            start = position + 1
    pieces.append((text[start:], ""))
    return [(one_line(piece), separator) for piece, separator in pieces if one_line(piece)]


def _people(piece: str) -> list[Person]:
    if piece.endswith(">") and "<" in piece:
        name, _, address = piece[:-1].rpartition("<")
        first = name.partition(" ")[0]
        starts_with_an_address = "." in first.partition("@")[2] and '"' not in first
        if starts_with_an_address and first.strip("'") != address:
            hint = "Put a comma between two people, or quotes around a name."
            raise MailspurError("bad_address", f"“{piece}” could be one recipient or two.", hint)
        # Quotes around a name are dropped, and those escaped inside it are kept.
        name = '"'.join([part.replace('"', "") for part in name.split('\\"')])
        return [Person(name.strip("' "), _address(address.strip()))]
    if piece.endswith(")") and " (" in piece:
        address, _, name = piece[:-1].partition(" (")
        return [Person(name, _address(address))]
    if not all("@" in word for word in piece.split()):
        raise _not_an_address(piece)
    return [Person("", _address(word)) for word in piece.split()]


def _address(text: str) -> str:
    local, _, domain = text.strip("'\"").removeprefix("mailto:").partition("@")
    try:
        domain = domain if domain.isascii() else domain.encode("idna").decode()
    except UnicodeError:
        raise _not_an_address(text) from None
    labels = domain.split(".")
    is_domain = len(labels) > 1 and all(label.replace("-", "").isalnum() for label in labels)
    if not (is_domain and local and local.isascii() and _NEVER_IN_AN_ADDRESS.isdisjoint(local)):
        raise _not_an_address(text)
    if len(address := f"{local}@{domain}") > _LONGEST_ADDRESS:
        raise _not_an_address(text)
    return address


def _not_an_address(text: str) -> MailspurError:
    return MailspurError(
        "bad_address",
        f"“{text}” is not an email address.",
        "Write name@company.example or Name <name@company.example>, with commas between people.",
    )
