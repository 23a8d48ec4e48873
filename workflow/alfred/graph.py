"""The workflow's `info.plist`: its objects and how they connect."""

from __future__ import annotations

from pathlib import Path

from mailspur import __version__, settings
from mailspur.launcher.screen import Effect
from workflow.alfred import objects
from workflow.alfred.objects import Plist, make, uid

_KEYWORDS = [
    settings.Setting("mail_keyword", "Search Keyword", "Searches your mail.", "mail"),
    settings.Setting("files_keyword", "Attachment Keyword", "Searches attachments.", "mailfile"),
    settings.Setting(
        "draft_keyword", "Draft Keyword", "Lists drafts, and starts one from a file.", "draft"
    ),
]

# Where the router sends each effect. That of a query to try never leaves its Script Filter.
_ROUTES = {
    Effect.RUN: "hide",
    Effect.CHANGE: "change",
    Effect.PREFERENCES: "hide",  # launch.sh opens them, so that it works without Python.
    Effect.SCREEN: "show screen",
    Effect.LIST: "show screen",
    Effect.READ: "read",
    Effect.COPY: "hide copy",
    Effect.SLOW_LIST: "hide check",
    Effect.SHOW: "whole text",
}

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
    {"router": objects.switch("effect", [effect.value for effect in _ROUTES])},
    {
        "hide": make("utility.hidealfred", 1, unstackview=False),
        "change": objects.run_script('run "$command"'),
        "show screen": objects.call_trigger("screen"),
        "read": objects.run_script('read "$command"'),
        "hide copy": make("utility.hidealfred", 1, unstackview=False),
        "hide check": make("utility.hidealfred", 1, unstackview=False),
        "whole text": objects.text_view(footer="⎋ Go back"),
    },
    {
        "run": objects.run_script('run "$command"'),
        "back": objects.run_script("show list"),
        "text view": objects.text_view(footer="↩ Open the original"),
        "copy": objects.clipboard(),
        "check": objects.run_script('prepare "$command"'),
    },
    {
        "open": objects.run_script('run "$after_reading"'),
        "show checks": objects.call_trigger("screen"),
        "show list": objects.call_trigger("screen"),
    },
    {"notify": objects.notification()},
]

# From, to, and for the router the effect that leads there.
_CONNECTIONS = [
    ("selected text", "mail", ""),
    ("fallback", "mail", ""),
    ("next screen", "screen", ""),
    ("selected files", "take files", ""),
    ("hotkey", "take files", ""),
    ("take files", "show screen", ""),
    *((screen, "router", "") for screen in ("mail", "files", "drafts", "screen")),
    *(("router", destination, effect.value) for effect, destination in _ROUTES.items()),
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
    ("change", "notify", ""),
    ("change", "back", ""),
    ("back", "show list", ""),
]
_STARTED_IN_WINDOW = ("selected text", "selected files", "fallback")
_REACHED_IN_WINDOW = ("router", "text view", "whole text")


def info_plist() -> Plist:
    connections: dict[str, list[Plist]] = {}
    for source, destination, effect in _CONNECTIONS:
        connections.setdefault(uid(source), []).append(
            {
                "destinationuid": uid(destination),
                "modifiers": 0,  # A modifier with no connection of its own follows this one.
                "modifiersubtext": "",
                # True keeps the window open. It stays so until a route hides it.
                "vitoclose": source in _STARTED_IN_WINDOW or destination in _REACHED_IN_WINDOW,
                **({"sourceoutputuid": uid(f"when {effect}")} if effect else {}),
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
