"""Searching for attachments themselves."""

from __future__ import annotations

from mailspur.index.reader import Index
from mailspur.index.schema import FILE_SHIFT
from mailspur.search.answer import Answer
from mailspur.search.compiler import Corpus, Plan
from mailspur.search.engine import begin_answer, take
from mailspur.search.meaning import Meaning
from mailspur.search.parser import Parsed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_ROWS = f"attachments a {{hint}} CROSS JOIN messages m ON m.seq = a.file >> {FILE_SHIFT}"
FILES = Corpus("file_text", _ROWS, "a.file", "a.size", FILE_SHIFT)


def search_files(index: Index, parsed: Parsed, *, offset: int, limit: int) -> Answer:
    """Files with the words in their name, then the others, each newest first."""
    meaning = Meaning(parsed, index, FILES.size)
    plan = Plan(meaning, index, FILES)
    wanted, seen = offset + limit + 1, set[object]()
    in_name = [match.within("filenames") for match in meaning.sought if not match.columns]
    named = take(_unlike(index, plan.walk(also=in_name), seen), wanted) if in_name else []
    files = named + take(_unlike(index, plan.walk(), seen), wanted - len(named))

    answer = begin_answer(index, parsed, meaning, plan, FILES, found=bool(files))
    answer.files = index.files(files[offset : offset + limit])
    answer.more = len(files) > offset + limit
    for file in answer.files:
        file.top_hit = file.key in named
    return answer


def _unlike(index: Index, files: Iterator[int], seen: set[object]) -> Iterator[int]:
    """Of identical files, only the first. One that has not been read is like no other."""
    for file in files:
        (likeness,) = index.column("SELECT coalesce(digest, file) FROM attachments WHERE file = ?", (file,))
        if likeness not in seen:
            seen.add(likeness)
            yield file
