"""A draft's text: what the user says, their signature, then the message quoted or forwarded."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import groupby

from mailspur.drafts.attaching import AttachedFile
from mailspur.drafts.introductions import LANGUAGES
from mailspur.errors import MailspurError

# Mail introduces a quotation in the same words, but with a no-break space before a French colon.
_WROTE = "|".join(each.quotation.format(".+").replace(" :", r"\s:") for each in LANGUAGES)
_QUOTATION = rf"(?:> )?(?:{_WROTE})\n(?:>? ?\n)*(?=>)"
_FORWARD = "|".join(f"{each.forward}\n" for each in LANGUAGES)
# The “carried” message is the one quoted or forwarded below the user's words.
_CARRIED = re.compile(rf"(?:\A|\n\n?)(?:{_QUOTATION}(?:>.*\n)*(?:>.*)?\s*\Z|{_FORWARD})")
_ANY_QUOTATION = re.compile(rf"(?m)^{_QUOTATION}")
_LIKENESS_OF_A_COPY = 0.8  # The share of their characters that two texts have in common.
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
    """The quoted or forwarded message stays below the new words, unless they have some of it."""
    _, carried = _own_and_carried(text)
    heading = carried.strip().partition("\n\n")[0].split("\n")
    quoted = re.findall(r"(?m)^>.*\w.*", carried or text)
    if {*heading, *quoted}.intersection(filter(None, new_words.split("\n"))):
        return new_words
    if not carried and _ANY_QUOTATION.search(text):
        raise MailspurError(
            "ambiguous_text",
            "The draft has words inside or below its quotation, which a new text would replace.",
            "Give the whole text with its quotation, or take the quotation off.",
        )
    return new_words + carried


def without_carried(text: str) -> str:
    """Words between quoted lines stay."""
    own, _ = _own_and_carried(text)
    if not _ANY_QUOTATION.search(own):
        return own
    return re.sub(r"(?m)^>.*\n?", "", _ANY_QUOTATION.sub("", own))


def own_words(text: str, signature: Signature | None) -> str:
    """What `reworded` replaces."""
    own, _ = _own_and_carried(unsigned(with_plain_line_ends(text), signature))
    return own


def has_altered_signature(text: str, signature: Signature) -> bool:
    """Whether the user's words end with a near copy of it, to which `signed` would add another."""
    from difflib import SequenceMatcher  # A keystroke is spared its import.

    lines = signature.text.split("\n")
    ending = own_words(text, signature).rstrip().split("\n")[-len(lines) :]
    likeness = SequenceMatcher(None, "\n".join(ending), signature.text, autojunk=False).ratio()
    # A signature of one line is only a name, which the user may well have typed.
    return len(lines) > 1 and likeness >= _LIKENESS_OF_A_COPY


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
    """A quotation that is answered between its lines cannot be told from the user's own words."""
    carried = _CARRIED.search(text)
    if not carried or _ANY_QUOTATION.search(text, endpos=carried.start()):
        return text, ""
    return text[: carried.start()], text[carried.start() :]


def _around(text: str, signature: Signature) -> tuple[str, str]:
    """What is above the signature and what is below, or would be."""
    own, carried = _own_and_carried(with_plain_line_ends(text))
    own = own.rstrip("\n")
    lines = with_plain_line_ends(signature.text)
    # A single line could as well be the user's own, unless it stands apart.
    gap = "\n" if "\n" in lines else "\n\n"
    above, found, postscript = f"{gap}{own}{gap}".rpartition(f"{gap}{lines}{gap}")
    if not (found and lines):
        return own, carried
    return above.removeprefix(gap).rstrip("\n"), f"{gap}{postscript}".removesuffix(gap) + carried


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
