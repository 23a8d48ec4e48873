"""The actions that look after Mailspur itself."""

from __future__ import annotations

from mailspur.launcher.actions.action import Action, Kind, Outcome
from mailspur.launcher.deferred import chores, guarding, removal

CHECK_MAC = Action(
    "check-mac",
    "Check This Mac",
    "passed",
    Kind.CHECK,
    note="Tries permissions, Mail’s store and the scripts. It changes no mail.",
)
REFRESH = Action(
    "refresh",
    "Refresh",
    "progress",
    note="Brings the index up to date with Mail now.",
    run=lambda _: Outcome(chores.refresh()),
)
REBUILD = Action(
    "rebuild",
    "Rebuild",
    "progress",
    note="Reads all mail again. The old index serves until the new one is ready.",
    run=lambda _: Outcome(chores.rebuild()),
)
OPEN_LOG = Action(
    "open-log",
    "Open Log",
    "read",
    note="What went wrong, if anything has.",
    run=lambda _: Outcome(chores.open_log()),
)
INDEX_ACCESS = Action("index-access", "Index Access", "lock", Kind.CONFIRM)
REMOVE = Action(
    "remove",
    "Remove Mailspur’s Data",
    "trash",
    Kind.CONFIRM,
    note="Asks first. Your mail is not touched.",
)

# In the order in which they are listed.
UPKEEP = (
    CHECK_MAC,
    REFRESH,
    REBUILD,
    INDEX_ACCESS,
    OPEN_LOG,
    Action(
        "open-data-folder",
        "Open Data Folder",
        "folder",
        note="Where the drafts and the log are kept.",
        run=lambda _: Outcome(chores.open_data_folder()),
    ),
    REMOVE,
)

# Each of these is a row in the list that one of those above opens.
COPY_REPORT = Action(
    "copy-report",
    "Copy Report",
    "link",
    Kind.COPY,
    note="For a public bug report: it has no name, address, subject or path of yours.",
)
OPEN_INDEX = Action(
    "open-index",
    "Open the Index",
    "folder",
    note="Keeps it in the data folder, where it can be searched without Full Disk Access.",
    run=lambda _: Outcome(guarding.move_to_open()),
)
GUARD_INDEX = Action(
    "guard-index",
    "Guard the Index",
    "lock",
    note="Moves it beside Mail’s own files, which macOS guards.",
    run=lambda _: Outcome(guarding.move_behind_guard()),
)
REMOVE_BUT_DRAFTS = Action(
    "remove-but-drafts",
    "Remove, and Keep Drafts",
    "trash",
    run=lambda _: Outcome(removal.remove(with_drafts=False)),
)
REMOVE_WITH_DRAFTS = Action(
    "remove-with-drafts",
    "Remove Drafts Too",
    "trash",
    run=lambda _: Outcome(removal.remove(with_drafts=True)),
)
IN_UPKEEP_LISTS = (COPY_REPORT, OPEN_INDEX, GUARD_INDEX, REMOVE_BUT_DRAFTS, REMOVE_WITH_DRAFTS)
