"""The workflow's `info.plist`: its objects and how they connect."""

from __future__ import annotations

from pathlib import Path

from mailspur import __version__, settings
from mailspur.launcher.alfred import Route
from workflow.alfred import objects
from workflow.alfred.objects import Plist, make, uid

_KEYWORDS = [
    settings.Setting("mail_keyword", "Search Keyword", "Searches your mail.", "mail"),
    settings.Setting("files_keyword", "Attachment Keyword", "Searches attachments.", "mailfile"),
    settings.Setting(
        "draft_keyword", "Draft Keyword", "Lists drafts, and starts one from a file.", "draft"
    ),
]

# The canvas, column by column. Alfred allows no loop, so one screen leads to the next through a
# trigger.
_COLUMNS: list[dict[str, Plist]] = [
    {
        "selected text": objects.universal_action("Search Mail", files=False),
        "fallback": make("trigger.fallback", 1, text="Search Mail for “{query}”"),
        "next screen": make(
            "trigger.external", 1, triggerid="screen", availableviaurlhandler=False
        ),
        "selected files": objects.universal_action("Attach to Mail Draft", files=True),
        "hotkey": objects.hotkey_on_selection(),
    },
    {
        "mail": objects.script_filter(
            "mail",
            keyword="mail_keyword",
            title="Search Mail",
            subtext="? lists the syntax, > shows the status and upkeep",
        ),
        "files": objects.script_filter(
            "files", keyword="files_keyword", title="Search Attachments"
        ),
        "drafts": objects.script_filter("drafts", keyword="draft_keyword", title="Mail Drafts"),
        "screen": objects.script_filter('"$command"', title="Mailspur"),
        "take files": objects.run_script("take files"),
    },
    {"router": objects.switch("route", [route.value for route in Route])},
    {
        "hide": make("utility.hidealfred", 1, unstackview=False),
        "show screen": objects.call_trigger("screen"),
        "read": objects.run_script('read "$command"'),
        "hide copy": make("utility.hidealfred", 1, unstackview=False),
        "hide check": make("utility.hidealfred", 1, unstackview=False),
        "whole text": objects.text_view(footer="⎋ Go back"),
    },
    {
        "run": objects.run_script('run "$command"'),
        "text view": objects.text_view(footer="↩ Open the original"),
        "copy": objects.clipboard(),
        "check": objects.run_script('prepare "$command"'),
    },
    {
        "open": objects.run_script('run "$after_reading"'),
        "show checks": objects.call_trigger("screen"),
    },
    {"notify": objects.notification()},
]

# From, to, and for the router the route that leads there.
_CONNECTIONS = [
    ("selected text", "mail", ""),
    ("fallback", "mail", ""),
    ("next screen", "screen", ""),
    ("selected files", "take files", ""),
    ("hotkey", "take files", ""),
    ("take files", "show screen", ""),
    *((screen, "router", "") for screen in ("mail", "files", "drafts", "screen")),
    ("router", "hide", "run"),
    ("router", "show screen", "screen"),
    ("router", "read", "read"),
    ("router", "hide copy", "copy"),
    ("router", "hide check", "check"),
    ("router", "whole text", "show"),
    ("hide copy", "copy", ""),
    # Not a Script Filter, which each keystroke would start again, and a permission prompt close.
    ("hide check", "notify", ""),
    ("hide check", "check", ""),
    ("check", "show checks", ""),
    ("read", "text view", ""),
    ("text view", "open", ""),
    ("open", "notify", ""),
    ("hide", "run", ""),
    ("run", "notify", ""),
]
_STARTED_IN_WINDOW = ("selected text", "selected files", "fallback")
_REACHED_IN_WINDOW = ("router", "text view", "whole text")


def info_plist() -> Plist:
    connections: dict[str, list[Plist]] = {}
    for source, destination, route in _CONNECTIONS:
        connections.setdefault(uid(source), []).append(
            {
                "destinationuid": uid(destination),
                "modifiers": 0,  # A modifier with no connection of its own follows this one.
                "modifiersubtext": "",
                # True keeps the window open. It stays so until a route hides it.
                "vitoclose": source in _STARTED_IN_WINDOW or destination in _REACHED_IN_WINDOW,
                **({"sourceoutputuid": uid(f"when {route}")} if route else {}),
            }
        )
    return {
        "bundleid": settings.ALFRED_BUNDLE_ID,
        "name": "Mailspur",
        "description": "Search Apple Mail as fast as you type",
        "category": "Productivity",
        "createdby": "The Mailspur authors",
        "webaddress": "",
        "version": __version__,
        "readme": Path(__file__).with_name("about.md").read_text(encoding="utf-8"),
        "disabled": False,
        "objects": [
            {**body, "uid": uid(name)} for column in _COLUMNS for name, body in column.items()
        ],
        "uidata": {
            uid(name): {"xpos": 30.0 + 190 * across, "ypos": 30.0 + 130 * down}
            for across, column in enumerate(_COLUMNS)
            for down, name in enumerate(column)
        },
        "connections": connections,
        "userconfigurationconfig": [
            objects.preference(setting) for setting in (*_KEYWORDS, *settings.IN_LAUNCHERS)
        ],
    }
