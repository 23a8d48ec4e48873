"""What Return does on a notice."""

from __future__ import annotations

from dataclasses import dataclass

from mailspur.launcher.actions.action import Action, Job, Kind, Outcome, silently
from mailspur.launcher.actions.upkeep import INDEX_ACCESS, OPEN_LOG, REFRESH
from mailspur.launcher.deferred import background, programs


@dataclass
class Remedy:
    action: Action
    codes: tuple[str, ...]  # Of the notices that offer it.
    effect: str = ""  # Alfred has no room for a title, and says this after "↩".
    hint: str = ""  # In place of a notice's own, when that only says where to find this action.


def _force_sync(_: Job) -> Outcome:
    background.start_sync(force=True)
    return Outcome("Syncing anyway. Results will say what is in doubt.")


REMEDIES = (
    Remedy(
        Action(
            "grant-access",
            "Open Full Disk Access",
            "lock",
            run=silently(lambda _: programs.open_item(programs.FULL_DISK_ACCESS_PANE)),
        ),
        codes=("no_access",),
        effect="opens the settings",
    ),
    Remedy(
        Action(
            "grant-automation",
            "Open Automation",
            "lock",
            run=silently(lambda _: programs.open_item(programs.AUTOMATION_PANE)),
        ),
        codes=("no_automation",),
        effect="opens Automation",
    ),
    Remedy(
        Action(
            "grant-accessibility",
            "Open Accessibility",
            "lock",
            run=silently(lambda _: programs.open_item(programs.ACCESSIBILITY_PANE)),
        ),
        codes=("no_accessibility",),
        effect="opens Accessibility",
    ),
    Remedy(
        Action(
            "grant-folders",
            "Open Files & Folders",
            "lock",
            run=silently(lambda _: programs.open_item(programs.FILES_AND_FOLDERS_PANE)),
        ),
        codes=("no_folder_access",),
        effect="opens it",
    ),
    Remedy(
        INDEX_ACCESS,
        codes=("no_guard",),
        effect="offers an open index",
        hint="Any program that you run could read that one.",
    ),
    Remedy(OPEN_LOG, codes=("crash",), effect="opens it"),
    Remedy(OPEN_LOG, codes=("sync_died",), effect="opens the log"),
    Remedy(REFRESH, codes=("no_index",), effect="builds it", hint="Newest mail is indexed first."),
    Remedy(REFRESH, codes=("stale",), effect="refreshes it", hint="You can search meanwhile."),
    Remedy(
        Action("force-sync", "Sync Anyway", "progress", run=_force_sync),
        codes=("check_failed", "sudden_loss"),
        effect="syncs anyway",
    ),
    Remedy(
        Action("preferences", "Open Preferences", "account", Kind.PREFERENCES),
        codes=("no_fts5", "no_store", "bad_setting", "foreign_index", "ambiguous_date"),
        effect="opens the preferences",
    ),
    Remedy(
        Action("syntax", "Show Syntax", "search", Kind.SYNTAX),
        codes=(
            "no_match",
            "no_words",
            "bad_query",
            "no_such_mailbox",
            "no_such_account",
            "query_too_big",
        ),
    ),
)


def remedy_for(code: str) -> Remedy | None:
    return next((remedy for remedy in REMEDIES if code in remedy.codes), None)
