"""Words that find each other, such as CR and compte rendu: our table, and the user's own lines."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from mailspur import settings
from mailspur.errors import Notice
from mailspur.index.schema import MARK
from mailspur.query.tree import Phrase, Substitute
from mailspur.query.word_forms import in_either_number
from mailspur.system.disk import stamp
from mailspur.text.display import one_line
from mailspur.text.folding import words

LONGEST = 6  # Words in an entry.
_SEPARATOR = re.compile(r"[,;=\t]")
_SHIPPED = Path(__file__).with_suffix(".txt")
_FIRST_LINES = """\
# Add a line for each set of words that should find each other, with commas between them:
#
#   OS, ordre de service
#
# Save, and the next search uses them. These are there already:
#
"""


@dataclass(frozen=True, eq=False)
class Table:
    entries: dict[Phrase, list[Substitute]]  # By what may be typed.
    problems: list[Notice]  # At most one, the first in the user's file.

    def of(self, phrase: Phrase) -> list[Substitute]:
        return self.entries.get(phrase, [])


def own_file() -> Path:
    return Path(settings.home(), _SHIPPED.name)


def first_text() -> str:
    """Of the user's own file. It adds nothing, and shows what there is."""
    lines = _SHIPPED.read_text("utf-8").splitlines()
    return _FIRST_LINES + "".join(f"#   {line}\n" for line in lines if _is_content(line))


def is_untouched(path: Path) -> bool:
    return path.read_bytes() == first_text().encode()


def table() -> Table:
    path = own_file()
    return _table(path, stamp(path))


@lru_cache(maxsize=1)
def _table(path: Path, stamp: str) -> Table:
    """The `stamp` of the user's file is empty if there is none, and changes when it is saved."""
    entries: defaultdict[Phrase, list[Substitute]] = defaultdict(list)
    problems = []
    own_lines = []
    if stamp:
        from mailspur.text.charsets import decode  # Slow to import.

        try:
            own_lines = decode(path.read_bytes()).splitlines()
        except OSError as error:
            problems.append(_problem(f"Your equivalents cannot be read: {error.strerror}."))
    for line in filter(_is_content, [*_SHIPPED.read_text("utf-8").splitlines(), *own_lines]):
        without_comment, _, _ = line.partition(" #")
        labels = [one_line(label) for label in _SEPARATOR.split(without_comment) if words(label)]
        if len(labels) < 2 or max(len(words(label)) for label in labels) > LONGEST:
            need = f"two entries or more, of up to {LONGEST} words, with commas between them"
            number = own_lines.index(line) + 1
            problems.append(_problem(f"Line {number} of your equivalents needs {need}."))
            continue
        on_the_line = [each for label in labels for each in _substitutes(label)]
        for typed in on_the_line:
            entries[typed.phrase] += [each for each in on_the_line if each.label != typed.label]
    return Table(dict(entries), problems[:1])


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def _substitutes(label: str) -> list[Substitute]:
    phrase = tuple(words(label))
    if label.startswith("."):  # In the index, a mark ends each file's name.
        return [Substitute((*phrase, MARK), label)]
    if label.isupper():  # The plural of an acronym is often another word: CRS, ages.
        return [Substitute(phrase, label)]
    return [Substitute(form, label) for form in in_either_number(phrase)]


def _problem(message: str) -> Notice:
    return Notice("bad_equivalents", message, f"It is passed over until you mend {own_file()}.")
