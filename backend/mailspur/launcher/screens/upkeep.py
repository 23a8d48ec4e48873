"""`mail >`: the status with the actions of upkeep, and the lists that those open."""

from __future__ import annotations

from pathlib import Path

from mailspur.applemail.checks import Verdict
from mailspur.errors import MailspurError, Notice
from mailspur.launcher import catalog, rows
from mailspur.launcher.screen import Action, Offer, Request, Row, RowKind, Screen
from mailspur.maintenance.removal import belongings, require_removable, size
from mailspur.sync import guarding, status
from mailspur.system import places
from mailspur.system.log import explain
from mailspur.system.places import IndexState
from mailspur.text import display

_STATUS = "Status"
_DETAILS = "Status in Detail"
_BEFORE_REMOVING = "Before You Remove"
_VERDICT_SECTIONS = {Verdict.FAIL: "Failed", Verdict.WARN: "Warnings", Verdict.OK: "Passed"}
_VERDICT_ICONS = {Verdict.FAIL: "failed", Verdict.WARN: "warning", Verdict.OK: "passed"}
_WHILE_SYNCING = 1  # Seconds. Counting by account costs more than a search.
# A search cures these by itself, so they have no remedy there. Upkeep starts nothing unasked.
_REMEDIES = {"damaged_index": catalog.REBUILD, "reading_attachments": catalog.REFRESH}


def overview(_: Request) -> Screen:
    """It starts no sync and makes no folder."""
    now = status.overview()
    first, last = [], []
    if now.counts:
        headline = now.counts.headline(syncing=now.syncing)
        icon = "progress" if now.syncing else "message"
        first.append(_row("headline", _STATUS, *headline, icon))
        for position, account in enumerate(now.counts.of_accounts()):
            last.append(_row(f"account {position}", _DETAILS, *account, "account"))
        last.append(_row("attachments", _DETAILS, *now.counts.of_attachments(), "attach"))
    first += [_notice_row(notice, _STATUS) for notice in [*now.notices, *guarding.warnings()]]
    notes = {catalog.INDEX_ACCESS: guarding.summary()}
    actions = [_action_row(each, "Upkeep", detail=notes.get(each, "")) for each in catalog.UPKEEP]
    again_after = _WHILE_SYNCING if now.syncing else 0
    return Screen([*first, _sizes(), *actions, *last], again_after)


def _sizes() -> Row:
    try:
        found = belongings()
    except OSError as error:
        return _notice_row(explain(error), _STATUS)
    sizes = {
        "Index": size(found.index),
        "Cache": size(found.cache),
        "Drafts": size(found.drafts),
        "Log and state": size(found.state),
    }
    parts = {name: display.size(used) for name, used in sizes.items()}
    if places.obstacle() and places.has_index():
        parts["Index"] = "out of reach"
    detail = " · ".join(f"{name} {size}" for name, size in parts.items())
    title = f"{display.size(sum(sizes.values()))} on disk"
    return _row("sizes", _STATUS, title, detail, "save")


def check_this_mac(_: Request) -> Screen:
    """It takes seconds, and may raise permission prompts."""
    from mailspur.doctor.probes import diagnose  # Too slow to import for the other screens.

    diagnosis = diagnose()
    by_verdict: dict[Verdict, list[Row]] = {verdict: [] for verdict in Verdict}
    for check in diagnosis.checks:
        title = check.name[:1].upper() + check.name[1:]
        section, icon = _VERDICT_SECTIONS[check.status], _VERDICT_ICONS[check.status]
        row = _row(f"check {check.name}", section, title, check.detail, icon, check.code)
        by_verdict[check.status].append(row)
    report = _action_row(catalog.COPY_REPORT, "Report", value=diagnosis.report)
    listed = [*by_verdict[Verdict.FAIL], *by_verdict[Verdict.WARN], report, *by_verdict[Verdict.OK]]
    if diagnosis.menu:
        menus = "\n".join(diagnosis.menu)
        listed.append(_row("menus", "Mail", "Mail’s menus", menus, "read"))
    return Screen(listed)


def index_access(_: Request) -> Screen:
    """The question comes first, so that a second Return moves nothing."""
    try:
        places.require_reach()
        guarding.require_default_folders()
    except MailspurError as refusal:
        return _refused(refusal)
    if places.state() is IndexState.OPEN:
        title = "Keep the index from other programs?"
        detail = "An assistant or a terminal that lacks Full Disk Access can then no longer search."
        answer = catalog.GUARD_INDEX
    else:
        is_open_now = places.state() is IndexState.UNMOVED
        title = "Leave the index open?" if is_open_now else "Let any program read the index?"
        detail = f"{guarding.WHO_CAN_READ.message} {guarding.WHO_CAN_READ.hint}"
        answer = catalog.OPEN_INDEX
    question = _row("question", "Index Access", title, f"{detail} Escape cancels.", "warning")
    return Screen([question, _action_row(answer, "Change")], is_question=True)


def removal(_: Request) -> Screen:
    """The question comes first, so that a second Return removes nothing."""
    try:
        require_removable()
    except MailspurError as refusal:
        return _refused(refusal)
    found = belongings()
    title = f"Remove {_size(found.index + found.cache + found.state)} of Mailspur’s data?"
    detail = (
        f"Index {_size(found.index)}, cache {_size(found.cache)}, "
        f"log and state {_size(found.state)}. Your mail is not touched. Escape cancels."
    )
    listed = [_row("question", _BEFORE_REMOVING, title, detail, "warning")]
    if found.index and (obstacle := status.obstacle_to_building()):
        message = f"The index could not be built again. {obstacle.message}"
        warning = Notice(obstacle.code, message, obstacle.hint)
        listed.append(_notice_row(warning, _BEFORE_REMOVING))

    answers = {catalog.REMOVE_BUT_DRAFTS: "You have no drafts."}
    if found.drafts:
        count = display.count(len(found.drafts), "draft")
        these = f"{count} ({_size(found.drafts)}), waiting, sent or discarded"
        answers[catalog.REMOVE_BUT_DRAFTS] = f"Keeps {these}."
        answers[catalog.REMOVE_WITH_DRAFTS] = f"Deletes for good {these}."
    listed += [_action_row(each, "Remove", detail=answers[each]) for each in answers]
    return Screen(listed, is_question=True)


def _refused(refusal: MailspurError) -> Screen:
    """Unlike the launchers' own row for an error, this one can be read in full."""
    return Screen([_notice_row(refusal, _STATUS)])


def _row(id: str, section: str, title: str, detail: str, icon: str, code: str = "") -> Row:
    """A row that can be read in full. `code` is that of the problem that it tells of, if any."""
    offers = rows.remedies(code)
    if code in _REMEDIES:
        offers.append(Offer(_REMEDIES[code]))
    offers.append(Offer(catalog.READ_IN_FULL, value=f"{title}\n\n{detail}"))
    return Row(id, title, icon, [" ".join(detail.split())], offers, RowKind.NOTICE, section)


def _notice_row(notice: Notice, section: str) -> Row:
    row = rows.notice_row(notice)
    return _row(row.id, section, row.title, row.subtitle, row.icon, notice.code)


def _action_row(action: Action, section: str, *, detail: str = "", value: str = "") -> Row:
    row = _row(action.name, section, action.title, detail or action.note, action.icon)
    row.offers.insert(0, Offer(action, value=value))
    row.copied = value
    return row


def _size(paths: list[Path]) -> str:
    return display.size(size(paths))
