"""The full-text tables, and the words of a query in FTS5's syntax."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from mailspur.index.schema import FILE_SHIFT, INDEXED_PREFIXES, MARK
from mailspur.query.tree import Group, Logic, Match, Node


@dataclass(frozen=True)
class Corpus:
    """What is searched: messages or files. In its SQL, `m` is the message."""

    text_table: str
    table: str  # The ordinary table, with its alias.
    join: str  # What brings in `m`, if that table is not it.
    key: str  # The column that equals the rowid of `text_table`.
    size: str
    counted: str  # What to select, to have one row for each result.
    shift: int  # From a message's `seq` to a key.


MESSAGES = Corpus(
    "message_text", "messages m", join="", key="m.seq", size="m.size", counted="1", shift=0
)
FILES = Corpus(
    "file_text",
    "attachments a",
    join=f"CROSS JOIN messages m ON m.seq = a.file >> {FILE_SHIFT}",
    key="a.file",
    size="a.size",
    counted="DISTINCT coalesce(a.digest, a.file)",
    shift=FILE_SHIFT,
)


def expression(node: Node) -> str:
    """Words are folded, so they hold nothing that could end their quotes."""
    if isinstance(node, Match):
        return _phrase(node)
    assert isinstance(node, Group)
    if node.logic is Logic.OR:
        return f"({' OR '.join(dict.fromkeys(map(expression, node.children)))})"

    # FTS5 has no NOT of its own, only "a NOT b".
    wanted, unwanted = [], []
    for child in [node] if node.logic is Logic.NOT else node.children:
        if isinstance(child, Group) and child.logic is Logic.NOT:
            unwanted.append(expression(child.children[0]))
        else:
            wanted.append(expression(child))
    kept = " AND ".join(dict.fromkeys(wanted)) or f'"{MARK}"'
    return f"({' NOT '.join([kept, *dict.fromkeys(unwanted)])})"


def _phrase(match: Match) -> str:
    if match.is_value_only:
        phrases = []
    elif match.completions:
        phrases = [_completed(match, completion) for completion in match.completions]
    elif match.is_prefix:
        phrases = [f"{quoted(match.words)}*"]
    else:
        phrases = [quoted(match.words)]
    phrases += [quoted(form) for form in match.other_forms if not match.is_start_of(form)]
    phrases += map(quoted, match.values)
    either = " OR ".join(phrases)
    if match.columns:
        return "{" + " ".join(match.columns) + "}:" + f"({either})"
    return f"({either})"


def _completed(match: Match, completion: str) -> str:
    phrase = quoted([*match.words[:-1], completion])
    return f"{phrase}*" if len(completion) in INDEXED_PREFIXES else phrase


def quoted(words: Sequence[str]) -> str:
    return f'"{" ".join(words)}"'
