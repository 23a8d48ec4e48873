"""Everything that a launcher can show or do.

The actions of a message, a person, a file or a draft are in the order in which they are offered,
and the first is what Return does.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

from mailspur.drafts import DAYS_RESTORABLE
from mailspur.errors import MailspurError
from mailspur.launcher.screen import Action, Effect, Reach
from mailspur.model import FlagColor
from mailspur.query.parser import quoted
from mailspur.search.listed import Verb
from mailspur.text import display


def _only_if(applies: Callable[[Any], object]) -> Callable[[Any], str | None]:
    """The `value` of an action that needs none, and does not apply to everything."""
    return lambda subject: "" if applies(subject) else None


# Where a launcher starts

MANAGE = Action("upkeep", "Manage Mailspur", "progress", Effect.LIST, "screens.upkeep:overview")
STARTS = (
    Action(
        "mail", "Search Mail", "search", Effect.SCREEN, "screens.messages:search", reach=Reach.INDEX
    ),
    Action(
        "files",
        "Search Attachments",
        "search",
        Effect.SCREEN,
        "screens.files:search",
        reach=Reach.INDEX,
    ),
    Action("drafts", "Drafts", "draft", Effect.SCREEN, "screens.drafts:search", reach=Reach.DISK),
    MANAGE,
)

# On a message. What they are given is its `Hit`.

_AN_ANSWER: dict[str, Any] = {
    "takes": lambda hit: hit.to_answer.id,
    "value": _only_if(lambda hit: not hit.to_answer.is_draft),
}


def _filing(name: str, title: str, icon: str, verb: Verb, **more: Any) -> Action:
    """An action on as much of a row's conversation as is in the list. Its value says how much."""

    def shown(hit: Any) -> str | None:
        # The two marks take turns.
        is_idle = not hit.listed.count(verb) or (
            verb is Verb.UNREAD and hit.listed.count(Verb.READ)
        )
        return None if is_idle else str(hit.listed.shown)

    def counted(hit: Any) -> str:
        how_many = display.count(hit.listed.count(verb), "message")
        return "" if hit.listed.is_alone else f"{title} ({how_many})"

    return Action(name, title, icon, value=shown, own_title=counted, **more)


FLAG = Action(
    "flag",
    "Flag",
    "flag",
    Effect.CHANGE,
    "actions.messages:set_flag",
    raycast="cmd+shift+l",
    value=lambda hit: "" if hit.message.flag else FlagColor.RED.value,
    own_title=lambda hit: "Clear Flag" if hit.message.flag else "",
)
ON_MESSAGES = (
    Action("open", "Open in Mail", "message", Effect.RUN, "actions.messages:open_in_mail"),
    Action(
        "read",
        "Read",
        "read",
        Effect.READ,
        "actions.reading:from_match",
        alfred="fn",
        raycast="cmd+y",
    ),
    Action(
        "thread",
        "Show Thread",
        "thread",
        Effect.SCREEN,
        "screens.messages:thread",
        reach=Reach.INDEX,
        alfred="alt",
        raycast="cmd+t",
    ),
    Action(
        "person",
        "All Mail with This Person",
        "person",
        Effect.SCREEN,
        "screens.messages:search",
        reach=Reach.INDEX,
        raycast="cmd+shift+t",
        takes=lambda hit: hit.to_answer.id,
        value=_only_if(lambda hit: hit.to_answer.correspondent.address),
        query=lambda hit: f"person:{quoted(hit.to_answer.correspondent.address)} ",
    ),
    Action(
        "reply",
        "Reply",
        "reply",
        Effect.RUN,
        "actions.messages:reply",
        raycast="cmd+r",
        **_AN_ANSWER,
    ),
    Action(
        "reply-all",
        "Reply All",
        "reply-all",
        Effect.RUN,
        "actions.messages:reply_all",
        raycast="cmd+shift+r",
        **_AN_ANSWER,
    ),
    Action(
        "reply-with-file",
        "Reply with a File",
        "attach",
        Effect.SCREEN,
        "screens.composing:reply",
        reach=Reach.DISK,
        alfred="cmd",
        raycast="cmd+shift+a",
        **_AN_ANSWER,
    ),
    Action(
        "reply-all-with-file",
        "Reply All with a File",
        "attach",
        Effect.SCREEN,
        "screens.composing:reply_all",
        reach=Reach.DISK,
        raycast="cmd+opt+a",
        **_AN_ANSWER,
    ),
    Action(
        "forward",
        "Forward",
        "forward",
        Effect.RUN,
        "actions.messages:forward",
        raycast="cmd+shift+f",
        value=_only_if(lambda hit: not hit.message.is_draft),
    ),
    Action(
        "save",
        "Save Attachments",
        "save",
        Effect.RUN,
        "actions.files:save",
        alfred="ctrl",
        raycast="cmd+s",
        takes=lambda hit: hit.with_files.id,
        value=_only_if(lambda hit: hit.with_files.filenames),
    ),
    Action(
        "copy-link",
        "Copy Link",
        "link",
        Effect.COPY,
        raycast="cmd+shift+c",
        value=lambda hit: hit.message.link or None,
    ),
    _filing(
        "archive",
        "Archive",
        "archive",
        Verb.ARCHIVE,
        effect=Effect.CHANGE,
        function="actions.messages:archive",
        alfred="cmd+alt",
        raycast="ctrl+cmd+a",
    ),
    _filing(
        "mark-read",
        "Mark as Read",
        "message",
        Verb.READ,
        effect=Effect.CHANGE,
        function="actions.messages:mark_read",
        raycast="cmd+shift+u",
    ),
    _filing(
        "mark-unread",
        "Mark as Unread",
        "unread",
        Verb.UNREAD,
        effect=Effect.CHANGE,
        function="actions.messages:mark_unread",
        raycast="cmd+shift+u",
    ),
    FLAG,
    _filing(
        "move",
        "Move to Mailbox",
        "mailbox",
        Verb.MOVE,
        effect=Effect.SCREEN,
        function="screens.options:mailboxes",
        reach=Reach.INDEX,
        raycast="cmd+shift+m",
    ),
    _filing(
        "trash",
        "Move to Trash",
        "trash",
        Verb.TRASH,
        effect=Effect.CHANGE,
        function="actions.messages:trash",
        raycast="ctrl+x",
    ),
    Action(
        "links",
        "Open or Copy a Link in It",
        "link",
        Effect.LIST,
        "screens.options:links",
        reach=Reach.INDEX,
        raycast="cmd+l",
    ),
    Action(
        "details",
        "Copy Code, Phone or IBAN",
        "lock",
        Effect.LIST,
        "screens.options:details",
        reach=Reach.INDEX,
        raycast="cmd+shift+k",
    ),
    Action(
        "flag-color",
        "Flag with a Color",
        "flag",
        Effect.LIST,
        "screens.options:colors",
        reach=Reach.INDEX,
        variant_of="flag",
    ),
    Action(
        "from-start",
        "Start of the Conversation",
        "thread",
        Effect.READ,
        "actions.reading:from_start",
        raycast="cmd+shift+y",
        variant_of="read",
    ),
    Action(
        "links-to-copy",
        "Copy a Link in It",
        "link",
        Effect.LIST,
        "screens.options:links_to_copy",
        reach=Reach.INDEX,
        raycast="cmd+opt+l",
        variant_of="links",
    ),
)
# The names of those that have nothing to act on, which is too slow to learn for every row.
IDLE = Action("idle", "", "", Effect.DATA, "screens.options:idle", reach=Reach.INDEX)

# On the options that some of those list

MOVE_HERE = Action(
    "move-here", "Move to Mailbox", "mailbox", Effect.CHANGE, "actions.messages:move"
)
OPEN_WEB_LINK = Action(
    "open-web-link", "Open Link", "link", Effect.RUN, "actions.messages:open_web_link"
)
COPY_VALUE = Action("copy", "Copy", "link", Effect.COPY, alfred="cmd", raycast="cmd+shift+c")

# On a person. What they are given is a `Correspondent`.

ON_PEOPLE = (
    Action(
        "their-mail",
        "All Mail with This Person",
        "person",
        Effect.SCREEN,
        "screens.messages:search",
        reach=Reach.INDEX,
        query=lambda person: f"{person.query} ",
    ),
    Action(
        "write-to",
        "Write to This Person",
        "draft",
        Effect.SCREEN,
        "screens.composing:compose",
        reach=Reach.DISK,
        alfred="cmd",
        raycast="cmd+n",
        value=lambda person: json.dumps({"fields": {"to": person.recipient}}),
        query=lambda person: f"{person.recipient} ",
    ),
    Action(
        "their-files",
        "Files with This Person",
        "attach",
        Effect.SCREEN,
        "screens.files:search",
        reach=Reach.INDEX,
        alfred="alt",
        raycast="cmd+shift+a",
        query=lambda person: f"{person.query} ",
    ),
    Action(
        "copy-address",
        "Copy Address",
        "link",
        Effect.COPY,
        raycast="cmd+shift+c",
        value=lambda person: person.addresses[0],
    ),
)

# On an attachment

ON_FILES = (
    Action("open-file", "Open", "folder", Effect.RUN, "actions.files:open_file"),
    Action(
        "pass-on",
        "Attach to New Draft",
        "attach",
        Effect.SCREEN,
        "screens.composing:pass_on",
        alfred="cmd",
        raycast="cmd+n",
    ),
    Action(
        "open-its-message",
        "Open Message in Mail",
        "message",
        Effect.RUN,
        "actions.files:open_its_message",
        alfred="alt",
        raycast="cmd+shift+o",
    ),
    Action(
        "save-file",
        "Save",
        "save",
        Effect.RUN,
        "actions.files:save",
        alfred="ctrl",
        raycast="cmd+s",
    ),
    Action(
        "copy-file",
        "Copy File",
        "link",
        Effect.RUN,
        "actions.files:copy",
        alfred="fn",
        raycast="cmd+shift+c",
    ),
    Action(
        "read-file",
        "Read",
        "read",
        Effect.READ,
        "actions.reading:file",
        raycast="cmd+shift+y",
        after_reading="open-file",
    ),
)

# On every match of a file search

SAVE_ALL = Action(
    "save-all",
    "Save All",
    "save",
    Effect.RUN,
    "actions.files:save_all",
    alfred="ctrl+shift",
    raycast="cmd+shift+s",
)
SAVE_MANY = Action(
    "save-many",
    "Save All…",
    "save",
    Effect.LIST,
    "screens.files:save_many",
    alfred=SAVE_ALL.alfred,
    raycast=SAVE_ALL.raycast,
)
ATTACH_ALL = Action(
    "pass-on-all",
    "Attach All to New Draft",
    "attach",
    Effect.SCREEN,
    "screens.composing:pass_on",
    alfred="cmd+shift",
    raycast="cmd+shift+n",
)

# On a draft that waits

READ_DRAFT = Action(
    "read-draft",
    "Read",
    "read",
    Effect.READ,
    "actions.drafts:read",
    reach=Reach.DISK,
    after_reading="open-draft",
)
COMPOSE = Action(
    "compose",
    "New Draft",
    "draft",
    Effect.SCREEN,
    "screens.composing:compose",
    reach=Reach.DISK,
    raycast="cmd+n",
)
ON_DRAFTS = (
    Action("open-draft", "Open in Mail", "message", Effect.RUN, "actions.drafts:open_in_mail"),
    Action(
        "edit-draft",
        "Edit",
        "draft",
        Effect.SCREEN,
        "screens.editing:edit",
        reach=Reach.DISK,
        alfred="alt",
        raycast="cmd+e",
    ),
    Action(
        "add-files",
        "Add Files",
        "attach",
        Effect.SCREEN,
        "screens.composing:add_files",
        reach=Reach.DISK,
    ),
    Action(
        "reveal",
        "Show in Finder",
        "folder",
        Effect.RUN,
        "actions.drafts:reveal",
        alfred="cmd",
        raycast="cmd+shift+o",
    ),
    READ_DRAFT,
    COMPOSE,
    Action(
        "discard",
        "Discard",
        "trash",
        Effect.RUN,
        "actions.drafts:discard",
        alfred="ctrl",
        raycast="ctrl+x",
        note=f"It can be restored for {DAYS_RESTORABLE} days.",
        question="Discard this draft?",
    ),
)
# Its value is the `DraftChanges`, in JSON.
CHANGE_DRAFT = Action("change-draft", "Save Changes", "draft", Effect.RUN, "actions.drafts:change")
RESTORE = Action("restore", "Restore", "draft", Effect.RUN, "actions.drafts:restore")

# On the way to a draft. Their value is its `DraftPlan`.

ATTACH = Action(
    "attach",
    "Attach",
    "attach",
    Effect.SCREEN,
    "screens.composing:compose",
    reach=Reach.DISK,
    alfred="alt",
)
PICK_ANOTHER = Action(
    "picker",
    "Attach and Pick Another",
    "attach",
    Effect.SCREEN,
    "screens.composing:picker",
    reach=Reach.DISK,
    alfred="cmd",
)
WRITE_DRAFT = Action(
    "write-draft", "Open Draft in Mail", "draft", Effect.RUN, "actions.drafts:write"
)
ADD_TO_DRAFT = Action(
    "add-to-draft", "Add to Draft", "attach", Effect.RUN, "actions.drafts:add_files"
)

# Upkeep

REFRESH = Action(
    "refresh",
    "Refresh",
    "progress",
    Effect.RUN,
    "actions.upkeep:refresh",
    note="Brings the index up to date with Mail now.",
)
REBUILD = Action(
    "rebuild",
    "Rebuild",
    "progress",
    Effect.RUN,
    "actions.upkeep:rebuild",
    note="Reads all mail again. The old index serves until the new one is ready.",
)
INDEX_ACCESS = Action(
    "index-access", "Index Access", "lock", Effect.LIST, "screens.upkeep:index_access"
)
OPEN_LOG = Action(
    "open-log",
    "Open Log",
    "read",
    Effect.RUN,
    "actions.upkeep:open_log",
    note="What went wrong, if anything has.",
)
EDIT_EQUIVALENTS = Action(
    "edit-equivalents",
    "Edit Equivalents",
    "search",
    Effect.RUN,
    "actions.upkeep:edit_equivalents",
    note="Add words that should find each other, as CR and compte rendu do.",
)
UPKEEP = (
    Action(
        "check-mac",
        "Check This Mac",
        "passed",
        Effect.SLOW_LIST,
        "screens.upkeep:check_this_mac",
        note="Tries permissions, Mail’s store and the scripts. It changes no mail.",
    ),
    REFRESH,
    REBUILD,
    INDEX_ACCESS,
    EDIT_EQUIVALENTS,
    OPEN_LOG,
    Action(
        "open-data-folder",
        "Open Data Folder",
        "folder",
        Effect.RUN,
        "actions.upkeep:open_data_folder",
        note="Where the drafts and the log are kept.",
    ),
    Action(
        "remove",
        "Remove Mailspur’s Data",
        "trash",
        Effect.LIST,
        "screens.upkeep:removal",
        note="Asks first. Your mail is not touched.",
    ),
)

# On the lists that those open

COPY_REPORT = Action(
    "copy-report",
    "Copy Report",
    "link",
    Effect.COPY,
    note="For a public bug report: it has no name, address, subject or path of yours.",
)
OPEN_INDEX = Action(
    "open-index",
    "Open the Index",
    "folder",
    Effect.RUN,
    "actions.upkeep:open_index",
    note="Keeps it in the data folder, where it can be searched without Full Disk Access.",
)
GUARD_INDEX = Action(
    "guard-index",
    "Guard the Index",
    "lock",
    Effect.RUN,
    "actions.upkeep:guard_index",
    note="Moves it beside Mail’s own files, which macOS guards.",
)
REMOVE_BUT_DRAFTS = Action(
    "remove-but-drafts",
    "Remove, and Keep Drafts",
    "trash",
    Effect.RUN,
    "actions.upkeep:remove_but_drafts",
)
REMOVE_WITH_DRAFTS = Action(
    "remove-with-drafts",
    "Remove Drafts Too",
    "trash",
    Effect.RUN,
    "actions.upkeep:remove_with_drafts",
)

# On a proposal or a notice

COMPLETE = Action("complete", "Search", "search", Effect.SET_QUERY)
SHOW_SYNTAX = Action("syntax", "Show Syntax", "search", Effect.SET_QUERY)
READ_IN_FULL = Action("read-in-full", "Read in Full", "read", Effect.SHOW, alfred="cmd")
PREFERENCES = Action("preferences", "Open Preferences", "account", Effect.PREFERENCES)
FORCE_SYNC = Action(
    "force-sync", "Sync Anyway", "progress", Effect.RUN, "actions.upkeep:force_sync"
)
OPEN_PANE = Action(
    "open-pane", "Open System Settings", "lock", Effect.RUN, "actions.upkeep:open_pane"
)

# What only Raycast has a place for

FOR_RAYCAST = (
    Action("pane", "", "read", Effect.READ, "actions.reading:pane", reach=Reach.INDEX),
    Action("form-help", "", "", Effect.DATA, "actions.raycast_data:form_help", reach=Reach.DISK),
    Action("preview", "", "", Effect.DATA, "actions.files:preview"),
    Action("status", "", "", Effect.DATA, "actions.raycast_data:status"),
)


def declared() -> Iterator[Action]:
    for value in list(globals().values()):
        for member in value if isinstance(value, tuple) else [value]:
            if isinstance(member, Action):
                yield member


BY_NAME = {action.name: action for action in declared()}


def named(name: str, *effects: Effect) -> Action:
    """The action of that name, which must have one of the `effects`."""
    action = BY_NAME.get(name)
    if action is None or action.effect not in effects:
        raise MailspurError("bad_request", f"Mailspur cannot do “{name}”.", "Search again.")
    return action
