"""The text of a PDF: its pages, what was typed into its forms, its comments and its files.

A PDF has no words, only glyphs and their places, so spaces and lines are worked out from the gaps.
Of the libraries that do this, pypdf was slower and found fewer dates and reference numbers, and
pdfminer.six needs a compiled module.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from math import dist, hypot
from typing import BinaryIO, NamedTuple, cast
from unicodedata import normalize

from playa.content import GlyphObject, TextObject
from playa.document import Document
from playa.exceptions import PDFEncryptionError
from playa.font import Type3Font
from playa.page import Annotation, Page
from playa.pdftypes import LITERALS_FLATE_DECODE, ContentStream, ObjRef, PDFObject, resolve1
from playa.utils import decode_text

from mailspur.documents import limits
from mailspur.documents.pieces import OpenFile, Piece, Refused, Source, inflated
from mailspur.model import FileState

# Distances between one glyph and the next, as fractions of the font's size.
_WORD_GAP = 0.12  # Kerning stays below this, and the tightest justified space above.
_OVERLAP = 0.5  # A longer step backwards starts another piece of text.
_COLUMN_GAP = 0.8  # Wider than a space, even in a typewriter's font.
_RISE = 0.2
_LINE_GAP = 0.5
_WIDEST_LETTER_SPACING = 0.5
_SAME_PLACE = 0.2  # As a fraction of the glyph's width.

_WORD = re.compile(r"[^\W_]")
# Each accent as a glyph of its own, with the form of it that combines with a letter.
_ACCENTS = dict(zip("`´ˆ^˜~¨˚ˇ¸", "\u0300\u0301\u0302\u0302\u0303\u0303\u0308\u030a\u030c\u0327"))
_WINDOWS_SOFT_HYPHEN = 0xAD
# The bitmap fonts of TeX do not say what their glyphs stand for, but keep these at fixed codes.
_TEX_LIGATURES = {27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl"}
# Stands beside a raised digit until the word is known: `m²` is one word, but a longer one is
# only followed or preceded by the number of a footnote.
_RAISED = "\0"
_FOOTNOTE_MARK = re.compile(rf"(?<=[^\W\d]{{3}}){_RAISED}|{_RAISED}(?=[^\W\d]{{2}})")
_LINE_END_HYPHEN = re.compile(r"(?<=\w)[-\u2010\u00ad] *\n *(?=\w)")
_CONTEXT = 3  # How many words on each side are repeated with a broken word's other reading.
_RIGHT_TO_LEFT_LETTER = r"[\u0590-\u065f\u066e-\u06ef\ufb1d-\ufdff\ufe70-\ufefc]"  # Hebrew, Arabic
_RIGHT_TO_LEFT = re.compile(rf"{_RIGHT_TO_LEFT_LETTER}(?: *{_RIGHT_TO_LEFT_LETTER})+")

# From the catalog or a page, these lead to files: listed by name, associated, or pinned to a page.
_WAYS_TO_FILES = ("Names", "EmbeddedFiles", "Kids", "AF", "Annots", "FS")
_PRINTER_SETTINGS = ".joboptions"


class _Drawn(NamedTuple):
    """A glyph, with what depends on its font: it forgets that once the next run is read."""

    glyph: GlyphObject
    letters: str
    width: float
    word_gap: float  # The least gap before it that is a space.


def read(file: OpenFile) -> Iterator[Piece]:
    try:
        document = Document(cast(BinaryIO, file.stream))
    except PDFEncryptionError:  # AES needs a compiled library, even with no password.
        raise Refused(FileState.ENCRYPTED) from None
    if not document.pages:
        raise Refused(FileState.DAMAGED)
    has_text = has_scanned_page = False
    for page in islice(document.pages, limits.MAX_PAGES):
        texts = [_drawn_on(page), *chain.from_iterable(map(_written_in, page.annotations))]
        yield from texts
        if any(map(_WORD.search, texts)):
            has_text = True
        elif not has_scanned_page:
            has_scanned_page = next(page.images, None) is not None
    enclosed = list(_enclosed_files(document))
    for inner in enclosed:
        yield from (inner.name, inner)
    if len(document.pages) > limits.MAX_PAGES:
        raise Refused(FileState.TOO_LARGE)
    if not has_text and (has_scanned_page or not enclosed):
        raise Refused(FileState.NO_TEXT)  # Which has macOS read it as a scan.
    if has_scanned_page:
        raise Refused(FileState.PARTLY_READ)


def _enclosed_files(document: Document) -> Iterator[Source]:
    """Such as those of a portfolio, or the XML of a Factur-X invoice. Each comes once."""
    nodes: list[PDFObject] = [document.catalog, *(page.attrs for page in document.pages)]
    seen: set[int | None] = set()
    for node in nodes:  # The list grows on the way.
        if isinstance(node, ObjRef) and node.objid not in seen:
            seen.add(node.objid)
            nodes.append(node.resolve())
        elif isinstance(node, list):
            nodes += node
        elif isinstance(node, dict):
            nodes += [node[key] for key in _WAYS_TO_FILES if key in node]
            forms = resolve1(node.get("EF"))
            stream = (
                resolve1(forms.get("F") or forms.get("UF")) if isinstance(forms, dict) else None
            )
            if isinstance(stream, ContentStream) and stream.objid not in seen:
                seen.add(stream.objid)
                name = next(_strings(node.get("UF") or node.get("F")), "")
                if not name.endswith(_PRINTER_SETTINGS):
                    yield Source(name, 0, partial(_unpacked, stream))


def _unpacked(stream: ContentStream) -> Iterable[bytes]:
    """The library would inflate it all at once."""
    data = stream.rawdata or b""
    if stream.decipher:
        data = stream.decipher(stream.objid or 0, stream.genno or 0, data, stream.attrs)
    chunks: Iterable[bytes] = [data]
    for name, options in stream.get_filters():
        if name in LITERALS_FLATE_DECODE and "Predictor" not in options:
            chunks = inflated(chunks)
        else:
            chunks = [ContentStream({"Filter": name, "DP": options}, b"".join(chunks)).buffer]
    return chunks


def _drawn_on(page: Page) -> str:
    drawn = _FOOTNOTE_MARK.sub(" ", "".join(_spaced(page.texts))).replace(_RAISED, "")
    return _rejoined(_in_reading_order(drawn))


def _spaced(runs: Iterable[TextObject]) -> Iterator[str]:
    previous = None
    for drawn in _with_accents_on_letters(_glyphs(runs)):
        if previous is not None:
            if _is_overprinted(previous.glyph, drawn.glyph):
                continue
            yield _separator(previous, drawn)
        yield drawn.letters
        previous = drawn


def _glyphs(runs: Iterable[TextObject]) -> Iterator[_Drawn]:
    for run in runs:
        glyphs = list(run)
        word_gap = _WORD_GAP + _letter_spacing(glyphs)
        for glyph in glyphs:
            yield _Drawn(glyph, _letters(glyph), glyph.font.hdisp(glyph.cid), word_gap)


def _with_accents_on_letters(glyphs: Iterator[_Drawn]) -> Iterator[_Drawn]:
    """TeX and some printer drivers draw an accent by itself, before or after its letter."""
    held = next(glyphs, None)
    if held is None:
        return
    for drawn in glyphs:
        accent, letter = (held, drawn) if held.letters in _ACCENTS else (drawn, held)
        if accent.letters in _ACCENTS and letter.letters.isalpha() and _is_on(accent, letter):
            accented = letter.letters.replace("ı", "i") + _ACCENTS[accent.letters]
            held = letter._replace(letters=normalize("NFC", accented))
        else:
            yield held
            held = drawn
    yield held


def _is_on(accent: _Drawn, letter: _Drawn) -> bool:
    """Whether the middle of the accent is within the letter's width, and on its line."""
    forward, sideways = _step(letter, accent)
    middle = forward + accent.width / 2
    return 0 < middle < letter.width and abs(sideways) < _LINE_GAP


def _letters(glyph: GlyphObject) -> str:
    letters = glyph.text or ""
    if not letters and isinstance(glyph.font, Type3Font):
        return _TEX_LIGATURES.get(glyph.cid, "")
    if glyph.cid == _WINDOWS_SOFT_HYPHEN and letters == " ":  # The library takes it for a space.
        return "-"
    if len(letters) > 1:  # Reversed here, an Arabic ligature comes out right when its line is.
        return _in_reading_order(letters)
    return letters


def _letter_spacing(glyphs: list[GlyphObject]) -> float:
    """The extra room between the letters of a heading. Programs use the same setting to jump
    between two words or across columns, which shows as a run of two glyphs or a wide spacing.
    """
    if len(glyphs) <= 2 or not glyphs[0].gstate.fontsize:
        return 0
    spacing = glyphs[0].gstate.charspace / glyphs[0].gstate.fontsize
    return spacing if 0 < spacing < _WIDEST_LETTER_SPACING else 0


def _is_overprinted(previous: GlyphObject, glyph: GlyphObject) -> bool:
    """Some programs imitate bold, or a shadow, by drawing each letter twice."""
    if glyph.cid != previous.cid:
        return False
    return dist(previous.origin, glyph.origin) < hypot(*previous.displacement) * _SAME_PLACE


def _step(start: _Drawn, end: _Drawn) -> tuple[float, float]:
    """Along the line of writing and across it, since pages and stamps are often turned."""
    along_x, along_y, _, _, x, y = start.glyph.matrix
    size = hypot(along_x, along_y)
    if not size:
        return start.width, 0
    step_x, step_y = end.glyph.origin[0] - x, end.glyph.origin[1] - y
    forward = (step_x * along_x + step_y * along_y) / size**2
    sideways = (step_y * along_x - step_x * along_y) / size**2
    return forward, sideways


def _separator(previous: _Drawn, drawn: _Drawn) -> str:
    forward, sideways = _step(previous, drawn)
    gap = forward - previous.width
    if abs(sideways) > _LINE_GAP:
        return "\n"
    if abs(gap) > _COLUMN_GAP:
        return "\t"  # A space would make one number of a quantity and its price.
    if gap > drawn.word_gap or gap < -_OVERLAP:
        return " "
    if abs(sideways) > _RISE and previous.glyph.size != drawn.glyph.size:
        smaller = min(previous, drawn, key=lambda each: abs(each.glyph.size))
        if smaller.letters.isdigit():
            return _RAISED
    return ""


def _in_reading_order(drawn: str) -> str:
    """Arabic and Hebrew are drawn from the left like the rest, so last letter first."""
    return _RIGHT_TO_LEFT.sub(lambda run: run[0][::-1], drawn)


def _rejoined(page: str) -> str:
    """A hyphen that ends a line may be the typesetter's (`zingue-rie`) or the word's own
    (`sous-traitant`). The likelier reading stays in place. The other follows the page, among its
    neighbours so that a phrase finds it too.
    """
    pieces = _LINE_END_HYPHEN.split(page)
    joined, other_readings = [pieces[0]], []
    for before, after in zip(pieces, pieces[1:]):
        if before[-1].isalpha() and after[0].islower():
            likelier, other = "", "-"
        else:
            likelier, other = "-", ""
        joined += [likelier, after]
        start = " ".join(before.split()[-_CONTEXT - 1 :])
        end = " ".join(after.split()[: _CONTEXT + 1])
        other_readings.append(start + other + end)
    return "\n".join(["".join(joined), *other_readings])


def _written_in(annotation: Annotation) -> Iterator[str]:
    """A comment's text, or a form field's value."""
    if annotation.subtype != "Widget":
        yield from _strings(annotation.props.get("Contents"))
        return
    # A field that is shown in several places keeps its value in their parent.
    parent = resolve1(annotation.props.get("Parent"))
    if "V" not in annotation.props and isinstance(parent, dict):
        yield from _strings(parent.get("V"))
    else:
        yield from _strings(annotation.props.get("V"))


def _strings(value: PDFObject) -> Iterator[str]:
    """A list box can hold several choices. Ticks and signatures hold no text."""
    value = resolve1(value)
    for item in value if isinstance(value, list) else [value]:
        if isinstance(string := resolve1(item), bytes):
            yield decode_text(string)
