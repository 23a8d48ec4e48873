"""A draft's text: what the user says, their signature, then the message quoted or forwarded."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import groupby

from mailspur.drafts.attaching import AttachedFile

# What `replies.py` puts below the user's words.
_CARRIED = re.compile(
    r"""(?:\A|\n\n)(?:
        (?:On\ .+\ wrote|Le\ .+\ a\ écrit\ ):\n\n(?:>.*\n)*(?:>.*)?\s*\Z
      | -{8}\ (?:Forwarded\ message|Message\ transféré)\ -{8}\n
    )""",
    re.VERBOSE,
)
_SIGNATURE_START, _SIGNATURE_END = "<!--mailspur-signature-->", "<!--/mailspur-signature-->"


@dataclass(frozen=True)
class Picture:
    file: AttachedFile
    media_type: str
    content_id: str


@dataclass(frozen=True)
class Signature:
    markup: str
    pictures: tuple[Picture, ...]

    @property
    def text(self) -> str:
        from mailspur.text.markup import visible_text  # A keystroke is spared its import.

        return visible_text(self.markup).strip()


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def reworded(text: str, new_words: str) -> str:
    """The quoted or forwarded message stays below the new words, unless they have it already."""
    _, carried = _own_and_carried(text)
    opening = carried.lstrip("\n").partition("\n")[0]
    return new_words if opening in new_words else new_words + carried


def own_words(text: str, signature: Signature | None) -> str:
    """What `reworded` replaces."""
    own, _ = _own_and_carried(unsigned(with_plain_line_ends(text), signature))
    return own


def signed(text: str, signature: Signature | None) -> str:
    """With the signature once, even if the text had it."""
    if signature is None or not signature.text:
        return text
    above, below = _around(text, signature)
    return f"{above}\n\n{signature.text}{below}"


def unsigned(text: str, signature: Signature | None) -> str:
    return "".join(_around(text, signature)) if signature else text


def as_page(text: str, signature: Signature) -> str:
    """A signed text in HTML, with the signature as Mail shows it."""
    above, below = _around(text, signature)
    marked = f"{_SIGNATURE_START}{signature.markup}{_SIGNATURE_END}"
    rest = _markup(below.removeprefix("\n")) if below.strip() else ""
    return f"<html><body>\n{_markup(above)}<div><br></div>\n{marked}\n{rest}</body></html>\n"


def signature_in(page: str) -> str:
    """The markup of the signature that `as_page` put there, if it did."""
    return page.partition(_SIGNATURE_START)[2].rpartition(_SIGNATURE_END)[0]


def _own_and_carried(text: str) -> tuple[str, str]:
    carried = _CARRIED.search(text)
    start = carried.start() if carried else len(text)
    return text[:start], text[start:]


def _around(text: str, signature: Signature) -> tuple[str, str]:
    """What is above the signature and what is below, or would be."""
    own, carried = _own_and_carried(with_plain_line_ends(text))
    lines = with_plain_line_ends(signature.text)
    above, found, postscript = f"\n{own}\n".rpartition(f"\n{lines}\n")
    if not (found and lines):
        return own.rstrip("\n"), carried
    return above.removeprefix("\n").rstrip("\n"), f"\n{postscript}".removesuffix("\n") + carried


def _markup(text: str) -> str:
    from html import escape  # Slow to import.

    blocks = []
    for is_quoted, lines in groupby(text.rstrip("\n").split("\n"), lambda line: line[:1] == ">"):
        shown = [line[1:].removeprefix(" ") if is_quoted else line for line in lines]
        block = "".join(
            f'<div style="white-space: pre-wrap">{escape(line) or "<br>"}</div>\n' for line in shown
        )
        blocks.append(f'<blockquote type="cite">\n{block}</blockquote>\n' if is_quoted else block)
    return "".join(blocks)
