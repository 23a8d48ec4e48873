"""Recipients as people type and paste them."""

from __future__ import annotations

from mailspur.display import one_line
from mailspur.errors import MailspurError
from mailspur.people import Person

_PASTED = {ord(quote): '"' for quote in "“”„«»"} | dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF], "")
_NEVER_IN_AN_ADDRESS = frozenset('()<>[]:;,\\" ')


def parse_recipients(text: str) -> list[Person]:
    people: dict[str, Person] = {}
    surname = ""
    for piece, separator in _pieces(_tidy(text)):
        if surname and "<" not in piece[1:]:
            raise _not_an_address(surname)
        if (
            "@" not in piece
            and separator == ","
            and sum(word[0].isupper() for word in piece.split()) == 1
            and not surname
        ):
            surname = piece  # Outlook writes `Dupont, Jean <address>`, with no quotes.
            continue
        for person in _people(f"{surname}, {piece}" if surname else piece):
            people.setdefault(person.address.lower(), person)
        surname = ""
    if surname:
        raise _not_an_address(surname)
    return list(people.values())


def _tidy(text: str) -> str:
    """Undo what pasting brings: curly quotes, invisible marks, and Outlook's `Name [mailto:address]`."""
    first, *links = text.translate(_PASTED).split("[mailto:")
    return "<".join([first, *(link.replace("]", ">", 1) for link in links)])


def _pieces(text: str) -> list[tuple[str, str]]:
    """Each stretch between separators, and the separator after it."""
    pieces, start, quoted = [], 0, False
    for position, character in enumerate(text):
        if character == '"' and text[position - 1 : position] != "\\":
            quoted = not quoted
        elif character in ",;\r\n\t>" and not quoted:
            pieces.append((text[start : position + (character == ">")], character))
            start = position + 1
    pieces.append((text[start:], ""))
    return [(one_line(piece), separator) for piece, separator in pieces if one_line(piece)]


def _people(piece: str) -> list[Person]:
    if piece.endswith(">") and "<" in piece:
        name, _, address = piece[:-1].rpartition("<")
        first = name.partition(" ")[0]
        if "." in first.partition("@")[2] and '"' not in first and first.strip("'") != address:
            hint = "Put a comma between two people, or quotes around a name."
            raise MailspurError("bad_address", f"“{piece}” could be one recipient or two.", hint)
        name = '"'.join([part.replace('"', "") for part in name.split('\\"')])
        return [Person((name.strip("' "), _address(address.strip())))]
    if piece.endswith(")") and " (" in piece:
        address, _, name = piece[:-1].partition(" (")
        return [Person((name, _address(address)))]
    if not all("@" in word for word in piece.split()):
        raise _not_an_address(piece)
    return [Person(("", _address(word))) for word in piece.split()]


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
    return f"{local}@{domain}"


def _not_an_address(text: str) -> MailspurError:
    return MailspurError(
        "bad_address",
        f"“{text}” is not an email address.",
        "Write name@company.example or Name <name@company.example>, with commas between people.",
    )
