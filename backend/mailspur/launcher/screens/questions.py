"""What is asked before a grave action."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from mailspur.errors import Notice
from mailspur.launcher import catalog
from mailspur.launcher.rows import upkeep_action_row, upkeep_notice_row, upkeep_row
from mailspur.launcher.screen import Action, Offer, Request, Row, Screen
from mailspur.maintenance.removal import belongings, require_removable, size
from mailspur.messages import attachments
from mailspur.search.answer import EveryMatch
from mailspur.sync import guarding
from mailspur.sync.status import obstacle_to_building
from mailspur.system import places
from mailspur.system.places import IndexState
from mailspur.text import display

_BEFORE_REMOVING = "Before You Remove"


def index_access(_: Request) -> Screen:
    """The question comes first, so that a second Return moves nothing."""
    places.require_reach()
    if places.state() is IndexState.OPEN:
        guarding.require_default_folders()
        title = "Keep the index from other programs?"
        detail = "An assistant or a terminal that lacks Full Disk Access can then no longer search."
        answer = catalog.GUARD_INDEX
    else:
        is_open_now = places.state() is IndexState.UNMOVED
        title = "Leave the index open?" if is_open_now else "Let any program read the index?"
        detail = f"{guarding.WHO_CAN_READ.message} {guarding.WHO_CAN_READ.hint}"
        answer = catalog.OPEN_INDEX
    question = upkeep_row("question", "Index Access", title, f"{detail} Escape cancels.", "warning")
    return Screen([question, upkeep_action_row(answer, "Change")], is_question=True)


def removal(_: Request) -> Screen:
    """The question comes first, so that a second Return removes nothing."""
    require_removable()
    found = belongings()
    title = f"Remove {_size(found.index + found.cache + found.state)} of Mailspur’s data?"
    detail = (
        f"Index {_size(found.index)}, cache {_size(found.cache)}, "
        f"log and state {_size(found.state)}. Your mail is not touched. Escape cancels."
    )
    listed = [upkeep_row("question", _BEFORE_REMOVING, title, detail, "warning")]
    if found.index and (obstacle := obstacle_to_building()):
        message = f"The index could not be built again. {obstacle.message}"
        warning = Notice(obstacle.code, message, obstacle.hint)
        listed.append(upkeep_notice_row(warning, _BEFORE_REMOVING))

    answers = {catalog.REMOVE_BUT_DRAFTS: "You have no drafts."}
    if found.drafts:
        count = display.count(len(found.drafts), "draft")
        these = f"{count} ({_size(found.drafts)}), waiting, sent or discarded"
        answers[catalog.REMOVE_BUT_DRAFTS] = f"Keeps {these}."
        answers[catalog.REMOVE_WITH_DRAFTS] = f"Deletes for good {these}."
    listed += [upkeep_action_row(each, "Remove", detail=answers[each]) for each in answers]
    return Screen(listed, is_question=True)


def save_many(request: Request) -> Screen:
    return _matches_now(request, catalog.SAVE_ALL, "Save", f"To {attachments.save_folder()}")


def attach_anyway(request: Request) -> Screen:
    """In place of the draft, when Attach All finds other files than its row showed."""
    return _matches_now(request, catalog.ATTACH_ALL, "Attach", "The matches are not those shown")


def _matches_now(request: Request, action: Action, verb: str, detail: str) -> Screen:
    """Its row offers the action on the set that it shows, which may be newer than the target's."""
    shown = EveryMatch.named_by(request.target)
    assert shown, "Only the row of a search leads here."
    extent = attachments.matching(replace(shown, mark="")).extent
    offer = Offer(action, replace(shown, mark=extent.mark).id)
    row = Row(action.name, f"{verb} {extent}", action.icon, [detail], [offer])
    return Screen([row], is_question=True)


def _size(paths: list[Path]) -> str:
    return display.size(size(paths))
