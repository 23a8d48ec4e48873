"""Every setting, declared once. The launchers' preferences and the docs are held to this table."""

from __future__ import annotations

import os
import re
import sys

from mailspur.errors import BadSettingError

_SWITCH_POSITIONS = {"1": True, "true": True, "yes": True, "on": True}
_SWITCH_POSITIONS |= {"0": False, "false": False, "no": False, "off": False}

# What `launcher()` can be. The last stands for the MCP server.
ALFRED, RAYCAST, ASSISTANT = "Alfred", "Raycast", "your assistant"
ALFRED_BUNDLE_ID = "app.mailspur.alfred"


class Setting:
    """Free text in the environment variable `name`. Empty means the default."""

    def __init__(self, name: str, label: str, description: str, default: str = "") -> None:
        self.name = name
        self.label = label
        self.description = description
        self.default = default

    def text(self) -> str:
        return os.getenv(self.name, "").strip() or self.default

    def called(self) -> str:
        """What the user knows it as: a preference in a launcher, and elsewhere a variable."""
        return f"“{self.label}”" if in_launcher() else self.name

    def invalid(self, expected: str) -> BadSettingError:
        return BadSettingError(
            f"{self.called()} cannot be “{self.text()}”.",
            f"Set {self.called()} to {expected}.",
        )


class Folder(Setting):
    def path(self) -> str:
        return _absolute(self.text())


class Folders(Setting):
    def paths(self) -> list[str]:
        return [_absolute(path.strip()) for path in self.text().split(":") if path.strip()]


class Switch(Setting):
    def is_on(self) -> bool:
        position = _SWITCH_POSITIONS.get(self.text().lower())
        if position is None:
            raise self.invalid("1 or 0")
        return position


class Minutes(Setting):
    def seconds(self) -> float:
        if not re.fullmatch(r"[0-9]{1,6}([.,][0-9]+)?", self.text()):
            raise self.invalid("a number of minutes, under a million")
        return float(self.text().replace(",", ".")) * 60


class Choice(Setting):
    """One of `choices`, which maps each value to its label. The first is the default."""

    def __init__(self, name: str, label: str, description: str, choices: dict[str, str]) -> None:
        super().__init__(name, label, description, next(iter(choices)))
        self.choices = choices

    def chosen(self) -> str:
        if self.text().lower() not in self.choices:
            raise self.invalid(" or ".join(self.choices))
        return self.text().lower()

    def set_to(self, value: str) -> str:
        """One choice, as the user would make it."""
        if in_launcher():
            return f"“{self.label}” set to “{self.choices[value]}”"
        return f"{self.name}={value}"


DATE_ORDER = Choice(
    "MAILSPUR_DATE_ORDER",
    "Date Order",
    "How to read a date such as 03/04/2023, in a query or in mail.",
    {"unset": "As the Mac’s region", "dmy": "Day first", "mdy": "Month first"},
)
INDEX_ATTACHMENTS = Switch(
    "MAILSPUR_INDEX_ATTACHMENTS",
    "Read Attachments",
    "Indexes the text inside PDFs, spreadsheets and documents.",
    "1",
)
READ_SCANS = Switch(
    "MAILSPUR_READ_SCANS",
    "Read Scans",
    "Recognizes the text in scanned PDFs and photos, while the Mac is plugged in.",
    "1",
)
SAVE_FOLDER = Folder(
    "MAILSPUR_SAVE_FOLDER", "Save Folder", "Where attachments are saved.", "~/Downloads"
)
FROM = Setting(
    "MAILSPUR_FROM",
    "Default Sender",
    "The From of drafts to people you have exchanged no mail with.",
)
HANDOFF = Choice(
    "MAILSPUR_HANDOFF",
    "Open Drafts",
    "How a draft is handed to Mail.",
    {"edit": "Ready to edit", "review": "Read-only", "compose": "Rebuilt in a compose window"},
)
SEND_AGAIN = Setting(
    "MAILSPUR_SEND_AGAIN",
    "Send Again Titles",
    "What Message ▸ Send Again is called in your language. Separate titles with commas.",
    "Send Again, Renvoyer, Erneut senden",
)
FILE_FOLDERS = Folders(
    "MAILSPUR_FILE_FOLDERS",
    "File Folders",
    "Where files to attach are looked for by name. Separate folders with colons.",
    "~/Desktop:~/Documents:~/Downloads",
)
ALLOW_SEND = Switch("MAILSPUR_ALLOW_SEND", "Allow Sending", "Lets `mailspur draft send` send.", "0")
MCP_FOLDERS = Folders(
    "MAILSPUR_MCP_FOLDERS",
    "Assistant’s Folders",
    "Where an assistant may attach files from and save them to. Separate folders with colons.",
    "~/Desktop:~/Documents:~/Downloads",
)
MCP_ACCOUNTS = Setting(
    "MAILSPUR_MCP_ACCOUNTS",
    "Assistant’s Accounts",
    "The only accounts that an assistant may see, by name or address. Separate them with commas. "
    "Empty means all.",
)
MCP_ALLOW_CHANGES = Switch(
    "MAILSPUR_MCP_ALLOW_CHANGES",
    "Assistant May Change Mail",
    "Lets it mark, flag, archive, move, trash and discard.",
    "0",
)
MCP_ALLOW_SEND = Switch(
    "MAILSPUR_MCP_ALLOW_SEND", "Assistant May Send", "Lets it send drafts.", "0"
)
MAIL_ROOT = Folder(
    "MAILSPUR_MAIL_ROOT", "Mail Folder", "Where Mail keeps its store.", "~/Library/Mail"
)
HOME = Folder(
    "MAILSPUR_HOME",
    "Data Folder",
    "Where drafts and the log are kept. If set, so is the index, and any program can read it.",
)
STAY_READY = Minutes(
    "MAILSPUR_STAY_READY",
    "Stay Ready",
    "Minutes that Mailspur stays in memory after a search, to answer faster. 0 turns this off.",
    "60",
)
PYTHON = Setting(
    "MAILSPUR_PYTHON", "Python", "Path of Python 3.9 or later. Left empty, one is found."
)

IN_LAUNCHERS = (
    DATE_ORDER,
    INDEX_ATTACHMENTS,
    READ_SCANS,
    SAVE_FOLDER,
    FROM,
    HANDOFF,
    SEND_AGAIN,
    FILE_FOLDERS,
    MAIL_ROOT,
    HOME,
    STAY_READY,
    PYTHON,
)


def expand_home(path: str) -> str:
    return os.getenv("HOME", "") + path[1:] if path == "~" or path.startswith("~/") else path


def _absolute(typed: str) -> str:
    """A folder as people type it, or paste it from a terminal.

    Only in a terminal is it relative to the working folder. A launcher's is Mailspur's own code,
    which an update replaces.
    """
    unquoted = re.sub(r"""^(["'])(.+)\1$""", r"\2", typed)
    path = expand_home(re.sub(r"^\$(HOME|\{HOME\})(?=/|$)", "~", unquoted))
    if os.path.isabs(path):
        return path
    return os.path.abspath(os.path.join(os.path.expanduser("~") if launcher() else "", path))


def home() -> str:
    return HOME.path() if HOME.text() else default_home()


def default_home() -> str:
    if sys.platform == "darwin":
        return expand_home("~/Library/Application Support/Mailspur")
    return _absolute(os.getenv("XDG_DATA_HOME", "") or "~/.local/share") + "/mailspur"


def cache() -> str:
    """For what can be made again, and need not be backed up."""
    if sys.platform == "darwin" and not HOME.text():
        return expand_home("~/Library/Caches/Mailspur")
    return f"{home()}/cache"


def make_home() -> str:
    os.makedirs(home(), mode=0o700, exist_ok=True)
    return home()


def launcher() -> str:
    """The launcher that started this process, if any. macOS grants permissions to it."""
    return os.getenv("MAILSPUR_LAUNCHER", "")


def in_launcher() -> bool:
    """Whether the user is in Alfred or Raycast, and so may have no terminal."""
    return launcher() not in ("", ASSISTANT)


def launcher_cache() -> str:
    """The folder that the launcher lends to Mailspur. Empty outside a launcher."""
    return os.getenv("MAILSPUR_LAUNCHER_CACHE", "")


def how_to(*, row: str, command: str) -> str:
    """The start of a hint: the row to choose in a launcher, and elsewhere the command to run."""
    if launcher() == ALFRED:
        keyword = os.getenv("mail_keyword") or "mail"
        return f"Choose {row} in “{keyword} >”"
    if launcher() == RAYCAST:
        return f"Choose {row} in Manage Mailspur"
    return f"Run `mailspur {command}`"


def responsible_app() -> str:
    """What the user must grant permissions to."""
    if launcher() == ASSISTANT:
        # Claude Desktop does not pass its permissions on to the servers that it starts.
        return f"{os.path.realpath(sys.executable)} (or, with some assistants, their app)"
    return launcher() or "the app that runs Mailspur"
