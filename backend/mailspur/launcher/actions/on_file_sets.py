"""The actions on every match of a file search. Their subject is the `Extent` of the matches."""

from __future__ import annotations

from dataclasses import replace

from mailspur.launcher.actions.action import Action, Job, Kind, Option, Outcome, only_if, unknown
from mailspur.launcher.deferred import attachments, file_sets
from mailspur.search.answer import EveryMatch


def _search(target: str) -> EveryMatch:
    search = EveryMatch.named_by(target)
    if search is None:
        raise unknown("search", target)
    return search


def _save(job: Job) -> Outcome:
    """A confirmation's value names the set that it showed, which may be newer than the row's."""
    return Outcome(
        file_sets.save(file_sets.matching(_search(job.value or job.target))).full_summary
    )


def _confirmation(target: str, verb: str, detail: str) -> list[Option]:
    """Its value is the target for the matches as they are now."""
    search = replace(_search(target), mark="")
    extent = file_sets.matching(search).extent
    return [Option(replace(search, mark=extent.mark).id, f"{verb} {extent}", detail)]


ATTACH_ALL = Action(
    "pass-on-all",
    "Attach All to New Draft",
    "attach",
    Kind.DRAFT,
    alfred="cmd+shift",
    raycast="cmd+shift+n",
    # Asked only if the row's set is no longer the search's.
    options=lambda target: _confirmation(target, "Attach", "The matches are not those shown"),
)
ON_FILE_SETS = (
    Action(
        "save-all",
        "Save All",
        "save",
        alfred="ctrl+shift",
        raycast="cmd+shift+s",
        value=only_if(lambda extent: not extent.is_large),
        run=_save,
    ),
    Action(
        "save-many",
        "Save All…",
        "save",
        Kind.CHOOSE,
        alfred="ctrl+shift",
        raycast="cmd+shift+s",
        value=only_if(lambda extent: extent.is_large),
        options=lambda target: _confirmation(target, "Save", f"To {attachments.save_folder()}"),
        run=_save,
    ),
    ATTACH_ALL,
)
