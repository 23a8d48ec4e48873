"""Lists of messages and files."""

from __future__ import annotations

from mailspur.errors import Notice
from mailspur.index.records import File
from mailspur.launcher import actions, rows
from mailspur.launcher.actions import Action
from mailspur.launcher.deferred import attachments, find
from mailspur.launcher.raycast import upkeep
from mailspur.launcher.raycast.replies import (
    Reply,
    Requests,
    action_json,
    action_values,
    notice_json,
)
from mailspur.launcher.request import Request
from mailspur.launcher.upkeep import entrance
from mailspur.search.answer import Answer, EveryMatch, Extent
from mailspur.sync.freshness import CHECKING
from mailspur.system import places
from mailspur.system.cancellation import AbandonedError
from mailspur.system.log import explain
from mailspur.text import display


def _search(request: Request, limit: str, account: str, query: str, first: str = "") -> Reply:
    """`first` is given until the view has had an answer."""
    if entrance.is_asked_for(query):
        request.require_own_process()
        return upkeep.in_place_of_results(query)
    entrance.keep_removed(query)
    answer = find.find_messages(
        query, limit=int(limit), account=account, live=True, first=bool(first), fold_threads=True
    )
    entrance.add_to_help(query, answer)
    return _listing(answer, actions.ON_MESSAGES)


def _thread(_: Request, id: str, limit: str, account: str, query: str, _first: str = "") -> Reply:
    answer = find.find_thread(id, query, limit=int(limit), account=account, live=True)
    return _listing(answer, actions.ON_MESSAGES)


def _search_files(_: Request, limit: str, account: str, query: str, first: str = "") -> Reply:
    entrance.keep_removed(query)
    answer = find.find_files(query, limit=int(limit), account=account, live=True, first=bool(first))
    listing = _listing(answer, actions.ON_FILES)
    if answer.extent and answer.extent.count > 1:
        search = EveryMatch(query, account, answer.extent.mark)
        listing["every_match"] = _every_match(search, answer.extent)
    return listing


def _every_match(search: EveryMatch, extent: Extent) -> Reply:
    """A result that stands for all the matches, with its own actions."""
    return {
        "id": search.id,
        "title": str(extent),
        "actions": action_values(actions.ON_FILE_SETS, extent),
        "declared": [action_json(action) for action in actions.ON_FILE_SETS],
    }


def _listing(answer: Answer, table: tuple[Action, ...]) -> Reply:
    """The command line's JSON, with fuller results, and `rows` to say what is drawn where."""
    arranged = rows.arrange(answer, shows_sections=True)
    return answer.to_json() | {
        "rows": [_row(row) for row in arranged],
        "results": [_result(row) for row in arranged if isinstance(row, rows.ResultRow)],
        "actions": [action_json(action) for action in table],
        "accounts": answer.accounts,
        "summary": ", ".join([answer.total_label, *answer.dates]),
        "syncing": answer.syncing,
    }


def _row(row: rows.Row) -> Reply:
    shown: Reply = {"section": row.section, "icon": row.icon}
    if isinstance(row, rows.ResultRow):
        return {**shown, "type": "result", "id": row.result.id}
    if isinstance(row, rows.ProposalRow):
        return {**shown, "type": "proposal", **row.proposal.to_json()}
    if isinstance(row, rows.NoticeRow):
        return {**shown, "type": "notice", **notice_json(row)}
    return {**shown, "type": "more"}


def _result(row: rows.ResultRow) -> Reply:
    result = row.result
    if isinstance(result, File):
        who, date = result.who, result.first_message.date
        particulars: Reply = {
            "title": result.name,
            "size_label": result.size_label,
            "copies_label": result.copies_label,
        }
    else:
        who, date = result.latest.who, result.latest.date
        particulars = {
            "title": result.title,
            "thread_size": result.thread.size if result.thread else 1,
            "match_label": result.match_label,
            "targets": {each.name: each.target_in(result).id for each in row.actions if each.takes},
        }
    return {
        **result.to_json(),
        **particulars,
        "shortfall": str(result.shortfall or ""),
        "who": who,
        "when": display.when(date),
        "icon": row.icon,
        "actions": action_values(row.actions, result),
    }


def _refresh(_: Request, launch_type: str) -> Reply:
    """Only the user starts a first build, or the timer would undo a removal."""
    if launch_type == "background" and not (places.has_index() or places.obstacle()):
        return {"status": "No index. A search builds it."}
    try:
        answer = find.find_messages("", limit=1, live=True)
    except AbandonedError:
        raise
    except Exception as error:  # noqa: BLE001 - whatever it says must not become the status
        return _status_of(explain(error))
    # The status stays until the next run, long after a check for new mail has ended.
    if lasting := [notice for notice in answer.notices if notice.code != CHECKING]:
        return _status_of(lasting[0])
    return {"status": f"{answer.coverage['messages']:,} messages"}


def _status_of(notice: Notice) -> Reply:
    """Raycast stores it outside the guard, so it must not name a mailbox or quote a message."""
    if notice.code in ("indexing", "reading_attachments", "stale", "no_access", "newer_index"):
        return {"status": notice.message}
    return {"status": "Something is wrong. Search Mail says what."}


def _copy_of(_: Request, id: str) -> Reply:
    return {"path": str(attachments.unasked_copy(id))}


RESIDENT: Requests = {
    "search": _search,
    "search-files": _search_files,
    "thread": _thread,
    "refresh": _refresh,
}
OTHERS: Requests = {"copy-of": _copy_of}
