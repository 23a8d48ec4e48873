"""The rows that any screen may have: notices with their remedies, and queries to try."""

from __future__ import annotations

from mailspur.errors import DamagedIndexError, Notice
from mailspur.launcher import catalog
from mailspur.launcher.screen import WHILE_SYNCING, Offer, Row, RowKind, Screen
from mailspur.system.log import explain
from mailspur.text.folding import starts_words, words

NOTHING_NAMED = "Nothing has that name"

# By the code of a notice. Any other is a warning.
_ICONS = {
    "no_access": "lock",
    "checking": "progress",
    "indexing": "progress",
    "reading_attachments": "progress",
    "damaged_index": "progress",
    "no_match": "search",
    "no_words": "search",
}
# The pane of System Settings that cures it.
_PANES = {
    "no_access": "Full Disk Access",
    "no_automation": "Automation",
    "no_accessibility": "Accessibility",
    "no_folder_access": "Files & Folders",
}
_REMEDIES = {
    catalog.INDEX_ACCESS: ("no_guard",),
    catalog.EDIT_EQUIVALENTS: ("bad_equivalents",),
    catalog.OPEN_LOG: ("crash", "sync_died"),
    catalog.REFRESH: ("no_index", "stale"),
    catalog.FORCE_SYNC: ("check_failed", "sudden_loss"),
    catalog.PREFERENCES: ("no_fts5", "no_store", "bad_setting", "foreign_index", "ambiguous_date"),
}
_ABOUT_THE_QUERY = (
    "no_match",
    "no_words",
    "bad_query",
    "no_such_mailbox",
    "no_such_account",
    "query_too_big",
)
# Their own hints only say where to find the remedy, which the row has.
_HINTS = {
    "no_guard": "It offers an open index, which any program that you run could read.",
    "no_index": "It builds the index, newest mail first.",
    "stale": "You can search meanwhile.",
}


def notice_row(notice: Notice, section: str = "Status") -> Row:
    code = notice.code
    hint = _HINTS.get(code, notice.hint)
    icon = _ICONS.get(code, "warning")
    return Row(code, notice.message, icon, [hint], remedies(code), RowKind.NOTICE, section)


def nothing_row(title: str, hint: str) -> Row:
    """For a list that is empty, and is no search of mail."""
    return Row("nothing", title, "search", [hint], kind=RowKind.NOTICE)


def failure_screen(failure: Exception) -> Screen:
    error = explain(failure)
    is_rebuilding = isinstance(error, DamagedIndexError)
    return Screen([notice_row(error)], again_after=WHILE_SYNCING if is_rebuilding else 0)


def proposal_row(title: str, detail: str, icon: str, query: str, section: str = "") -> Row:
    offers = [Offer(catalog.COMPLETE, query=query)]
    id = f"complete {query}"
    return Row(id, title, icon, [detail], offers, RowKind.PROPOSAL, section, completion=query)


def narrowed(rows: list[Row], typed: str) -> list[Row]:
    """Those that are named by what is typed come first, so that Return takes the one meant."""
    starts = words(typed)
    if not starts:
        return rows
    named, others = [], []
    for row in rows:
        if starts_words(starts, words(row.title)):
            named.append(row)
        elif starts_words(starts, words(f"{row.section} {row.title} {row.subtitle}")):
            others.append(row)
    named.sort(key=lambda row: not starts_words(starts[:1], words(row.title)[:1]))
    return named + others


def remedies(code: str) -> list[Offer]:
    if code in _PANES:
        return [Offer(catalog.OPEN_PANE, value=_PANES[code], own_title=f"Open {_PANES[code]}")]
    if code in _ABOUT_THE_QUERY:
        return [Offer(catalog.SHOW_SYNTAX, query="?")]
    return [Offer(action) for action, codes in _REMEDIES.items() if code in codes]
