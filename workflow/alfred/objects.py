"""The objects of an Alfred workflow, with the versions and keys that Alfred 5.5 writes."""

from __future__ import annotations

import uuid
from typing import Any

from mailspur import settings
from mailspur.launcher.alfred import VARIABLES

_ZSH_NO_RCS = 11
_INPUT_AS_ARGV = 1
# A resident process steps down for a keystroke that differs from it in any of these.
_SETTING_NAMES = [*(setting.name for setting in settings.IN_LAUNCHERS), "HOME", "TZ"]

Plist = dict[str, Any]


def uid(name: str) -> str:
    """Stable across releases, or Alfred would forget the user's hotkeys."""
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, f"{settings.ALFRED_BUNDLE_ID}.{name}")).upper()


def make(kind: str, version: int, **config: object) -> Plist:
    return {"type": f"alfred.workflow.{kind}", "version": version, "config": config}


def script_filter(screen: str, *, title: str, subtext: str = "", keyword: str = "") -> Plist:
    return make(
        "input.scriptfilter",
        3,
        **_script(f"screen {screen}"),
        **({"keyword": f"{{var:{keyword}}}"} if keyword else {}),
        title=title,
        subtext=subtext,
        runningsubtext="",
        withspace=True,
        argumenttype=1,  # optional
        argumenttrimmode=1,  # A trailing space ends the last word.
        argumenttreatemptyqueryasnil=False,
        alfredfiltersresults=False,
        alfredfiltersresultsmatchmode=0,
        queuemode=2,  # A keystroke ends the run before it.
        queuedelaymode=0,
        queuedelaycustom=3,
        queuedelayimmediatelyinitially=True,
        skipuniversalaction=True,
    )


def run_script(arguments: str) -> Plist:
    return make("action.script", 2, **_script(arguments), concurrently=True)


def switch(variable: str, values: list[str]) -> Plist:
    """A conditional whose outputs have the uids of `values`."""
    conditions = [
        {
            "uid": uid(f"when {value}"),
            "inputstring": f"{{var:{variable}}}",
            "matchstring": value,
            "matchmode": 0,
            "matchcasesensitive": True,
            "outputlabel": value,
        }
        for value in values
    ]
    return make("utility.conditional", 1, conditions=conditions, elselabel="else", hideelse=True)


def universal_action(name: str, *, files: bool) -> Plist:
    accepted = {
        "acceptsfiles": files,
        "acceptstext": not files,
        "acceptsurls": False,
        "acceptsmulti": int(files),
    }
    return make("trigger.universalaction", 1, name=name, **accepted)


def hotkey_on_selection() -> Plist:
    """Unassigned: the user chooses the keys."""
    keys = {
        "hotkey": 0,
        "hotmod": 0,
        "modsmode": 0,
        "action": 0,
        "relatedAppsMode": 0,
        "leftcursor": False,
    }
    return make(
        "trigger.hotkey", 2, argument=1, focusedappvariable=False, focusedappvariablename="", **keys
    )


def call_trigger(name: str) -> Plist:
    passed = {"passinputasargument": True, "passvariables": True}
    return make(
        "output.callexternaltrigger", 1, externaltriggerid=name, workflowbundleid="self", **passed
    )


def text_view(*, footer: str) -> Plist:
    """Read-only plain text: the Markdown mode may fetch remote images."""
    modes = {"inputtype": 0, "behaviour": 0, "fontmode": 0, "outputmode": 0, "scriptinput": 0}
    return make(
        "userinterface.text",
        1,
        **modes,
        inputfile="",
        loadingtext="",
        footertext=footer,
        stackview=True,
    )


def clipboard() -> Plist:
    return make(
        "output.clipboard",
        3,
        clipboardtext="{query}",
        autopaste=False,
        transient=False,
        ignoredynamicplaceholders=True,
    )


def notification() -> Plist:
    shown = {"onlyshowifquerypopulated": True, "lastpathcomponent": False, "removeextension": False}
    return make("output.notification", 1, title="Mailspur", text="{query}", **shown)


def preference(setting: settings.Setting) -> Plist:
    config: Plist
    if isinstance(setting, settings.Switch):
        kind, config = (
            "checkbox",
            {"default": setting.default == "1", "required": False, "text": ""},
        )
    elif isinstance(setting, settings.Choice):
        pairs = [[label, value] for value, label in setting.choices.items()]
        kind, config = "popupbutton", {"default": setting.default, "pairs": pairs}
    elif isinstance(setting, settings.Folder):
        kind, config = (
            "filepicker",
            {"default": "", "placeholder": setting.default, "required": False, "filtermode": 1},
        )
    else:
        kind, config = (
            "textfield",
            {"default": setting.default, "placeholder": "", "required": False, "trim": True},
        )
    return {
        "type": kind,
        "variable": setting.name,
        "label": setting.label,
        "description": setting.description,
        "config": config,
    }


def _script(arguments: str) -> Plist:
    lines = [
        "export MAILSPUR_LAUNCHER=Alfred",
        f"setting_names=({' '.join(_SETTING_NAMES)})",
        f"variable_names=({' '.join(VARIABLES)})",
        # Sourced, which saves a process and needs no execute bit.
        f'source ./launch.sh alfred {arguments} "$@"',
    ]
    return {
        "script": "\n".join(lines),
        "scriptfile": "",
        "type": _ZSH_NO_RCS,
        "scriptargtype": _INPUT_AS_ARGV,
        "escaping": 0,
    }
