"""Mail and System Events as scripts see them, with the habits that others have recorded of them."""

import email
import email.policy
from dataclasses import dataclass, field
from email.utils import parseaddr
from pathlib import Path

from tests.support.applescript import NO_SUCH_OBJECT, Dictionary, ScriptError, item_at

# `delete` and `send` are left out on purpose, so that a script that uses one does not compile.
DICTIONARIES = {
    None: Dictionary(
        commands={
            "delay _": "delay",
            "path to frontmost application": "front_app",
            "activate application _": "bring_forward",
        }
    ),
    "Mail": Dictionary(
        classes={
            "account": "accounts",
            "mailbox": "mailboxes",
            "«class mssg»": "messages",
            "window": "windows",
        },
        properties=(
            *("id", "name", "class", "container", "message id", "subject", "sender", "content"),
            *("read status", "flagged status", "flag index", "visible", "address", "file name"),
            *("email addresses", "server name", "port", "user name", "delivery account"),
        ),
        constants=("«class mbxp»", "«class mbxc»"),
        commands={
            "activate": "activate",
            "open _": "show",
            "close _": "close",
            "move _ to _": "move",
            "reply _ with opening window": "reply",
            "reply _ with opening window and reply to all": "reply_to_all",
            "forward _ with opening window": "forward",
            "make new outgoing message with properties _": "compose",
            "make new to recipient at end of to recipients with properties _": "add_to",
            "make new cc recipient at end of cc recipients with properties _": "add_cc",
            "make new bcc recipient at end of bcc recipients with properties _": "add_bcc",
            "make new attachment with properties _ at after the last paragraph of content": "attach",
        },
    ),
    "System Events": Dictionary(
        classes={
            "process": "processes",
            "window": "windows",
            "sheet": "sheets",
            "text field": "text fields",
            "attribute": "attributes",
            "menu": "menus",
            "menu bar": "menu bars",
            "menu bar item": "menu bar items",
            "menu item": "menu items",
        },
        properties=("name", "value", "enabled", "frontmost"),
        commands={"click _": "click"},
    ),
}


@dataclass
class Desktop:
    """What lasts from one script to the next. Tests arrange it and look at it."""

    front: str = "Terminal"
    running: bool = True
    windows: list = field(
        default_factory=lambda: [{"id": 1, "name": "Inbox", "kind": "main"}]
    )  # Front first.
    last_window_id: int = 100
    events: list = field(default_factory=list)  # What Mail was made to do.
    outgoing: dict = field(default_factory=dict)
    clipboard: str = ""
    send_again: str = "Send Again"
    senders: list = field(default_factory=list)  # The default first. If empty, any is accepted.
    servers: dict = field(default_factory=dict)  # The properties of an account, by its id.
    unnameable: list = field(
        default_factory=list
    )  # Mailboxes that are listed, but not found by path.
    unlisted: list = field(default_factory=list)
    seconds_to_activate: float = 0
    quirks: list = field(default_factory=list)

    def add_window(self, name, kind, **more):
        self.last_window_id += 1
        self.windows.insert(0, {"id": self.last_window_id, "name": name, "kind": kind, **more})

    def open_file(self, path):
        if "keeps composing" not in self.quirks:  # The user has dealt with the previous draft.
            self.windows = [window for window in self.windows if window["kind"] != "compose"]
        if any(window.get("path") == path for window in self.windows):
            self.windows.sort(key=lambda window: window.get("path") != path)
            return
        message = email.message_from_bytes(Path(path).read_bytes(), policy=email.policy.default)
        self.add_window(str(message["Subject"] or ""), "viewer", path=path)


class Thing:
    """An object of an app. A value that is a function is computed each time it is read."""

    def __init__(self, properties=None, elements=None, setters=None):
        self.properties, self.elements, self.setters = (
            properties or {},
            elements or {},
            setters or {},
        )

    def read(self, name):
        return _look_up(self.properties, name)

    def every(self, kind):
        return _look_up(self.elements, kind)

    def write(self, name, value):
        if name not in self.setters:
            raise ScriptError(f"Can’t set {name}.", -10006)
        self.setters[name](value)

    def element(self, kind, key, by_id):
        if isinstance(key, int) and not by_id:
            return item_at(self.every(kind), key)
        label = "path" if kind == "mailbox" else "name"
        if by_id:
            label = "id"
        for thing in self.every(kind):
            if thing.properties.get(label) == key:
                return thing
        raise ScriptError(f"Can’t get {kind} {key}.", NO_SUCH_OBJECT)


def _look_up(values, name):
    if name not in values:
        raise ScriptError(f"Can’t get {name}.", NO_SUCH_OBJECT)
    return values[name]() if callable(values[name]) else values[name]


class System:
    """What one run of a script talks to. Time passes only in `delay`, and at once."""

    def __init__(self, desktop, mailboxes):
        self.desktop, self.mailboxes = desktop, mailboxes
        self.delimiter = ""
        self.clock, self.activated_at = 0, None
        self.target = None
        self.has_moved = False

    def perform(self, method, targets, values):
        self.target = targets[-1] if targets else None
        return getattr(self, method)(*values)

    def is_running(self, _):
        return self.desktop.running

    def application(self, name):
        if f"denies Automation of {name}" in self.desktop.quirks:
            raise ScriptError(f"Not authorized to send Apple events to {name}.", -1743)
        if name == "System Events":
            return Thing(elements={"process": lambda: [self._process()]})
        self.desktop.running = True
        elements = {"account": self.mailboxes.accounts, "mailbox": lambda: self.mailboxes.of("")}
        return Thing(elements={**elements, "window": self._windows})

    def copy(self, value):
        self.desktop.clipboard = f"file {value}" if isinstance(value, Path) else value

    def delay(self, seconds):
        self.clock += seconds
        if (
            self.activated_at is not None
            and self.clock >= self.activated_at + self.desktop.seconds_to_activate
        ):
            self.desktop.front = "Mail"

    def front_app(self):
        return self.desktop.front

    def bring_forward(self, name):
        self.desktop.front, self.activated_at = name, None

    def activate(self):
        if self.activated_at is None:
            self.activated_at = self.clock
        self.delay(0)

    # Stored messages

    def show(self, message):
        self._note("open", message)

    def reply(self, message):
        self._note("reply", message)

    def reply_to_all(self, message):
        self._note("reply to all", message)

    def forward(self, message):
        self._note("forward", message)

    def move(self, message, mailbox):
        if self.has_moved and "hangs after one move" in self.desktop.quirks:
            raise ScriptError("AppleEvent timed out.", -1712)
        self.has_moved = True
        self.mailboxes.move(message, mailbox)

    def _note(self, event, message):
        self.desktop.events.append([event, message.read("id")])

    # Outgoing messages

    def compose(self, properties):
        sender = next(iter(self.desktop.senders), "")
        self.desktop.outgoing = {"sender": sender, "recipients": [], "files": [], **properties}
        outgoing = self.desktop.outgoing
        content = Thing(elements={"attachment": outgoing["files"]})
        return Thing(
            {
                "subject": lambda: outgoing["subject"],
                "sender": lambda: outgoing["sender"],
                "content": content,
            },
            {"recipient": lambda: [Thing(person) for person in outgoing["recipients"]]},
            {"sender": self._set_sender},
        )

    def _set_sender(self, sender):
        known = [parseaddr(each)[1] for each in self.desktop.senders]
        if not known or parseaddr(sender)[1] in known:  # Any other is ignored, silently.
            self.desktop.outgoing["sender"] = sender

    def add_to(self, person):
        self._add_recipient("to", person)

    def add_cc(self, person):
        self._add_recipient("cc", person)

    def add_bcc(self, person):
        self._add_recipient("bcc", person)

    def _add_recipient(self, kind, person):
        self.target.every("recipient")  # Only a message takes one.
        self.desktop.outgoing["recipients"].append({"kind": kind, **person})

    def attach(self, properties):
        self.target.read("content").every("attachment").append(properties["file name"].name)

    # Windows and menus

    def close(self, window):
        self.desktop.windows = [
            each for each in self.desktop.windows if each["id"] != window.read("id")
        ]

    def click(self, item):
        if self.desktop.front != "Mail" or "ignores clicks" in self.desktop.quirks:
            return
        window = self.desktop.windows[0]
        self.desktop.events.append([item.read("name"), window["name"]])
        if item.read("name") == self.desktop.send_again:
            self.desktop.add_window(window["name"], "compose")

    def _windows(self):
        quirks = self.desktop.quirks
        return [
            Thing(
                window,
                {
                    "text field": [Thing()] if window["kind"] == "compose" else [],
                    "sheet": [Thing()] if "shows a sheet" in quirks else [],
                    "attribute": _attributes(AXMain="focuses a panel" not in quirks),
                },
            )
            for window in self.desktop.windows
        ]

    def _accessible_windows(self):
        if "closes a window" in self.desktop.quirks:
            self.desktop.quirks.remove("closes a window")
            raise ScriptError("Can’t get window 2. Invalid index.", -1719)
        return self._windows()

    def _process(self):
        return Thing(
            {"name": "Mail", "frontmost": lambda: self.desktop.front == "Mail"},
            {
                "window": self._accessible_windows,
                "menu bar": self._menu_bars,
                "attribute": lambda: _attributes(AXFocusedWindow=next(iter(self._windows()), None)),
            },
        )

    def _menu_bars(self):
        if "denies Accessibility" in self.desktop.quirks:
            raise ScriptError("osascript is not allowed assistive access.", -1719)
        message_menu = [
            self._item(None),
            self._item("Redirect", "E", 1),
            self._item("Dictate", "D", 0),
        ]
        # One item is Send in a compose window and Send Again elsewhere. It is absent in the background.
        if self.desktop.front == "Mail":
            is_composing = any(window["kind"] == "compose" for window in self.desktop.windows[:1])
            message_menu.insert(
                0, self._item("Send" if is_composing else self.desktop.send_again, "D", 1)
            )
        menus = {
            "Apple": [self._item("Restart")],
            "File": [self._item("Close", "W")],
            "Message": message_menu,
        }
        bar = [
            Thing({"name": name}, {"menu": [Thing(elements={"menu item": menus[name]})]})
            for name in menus
        ]
        return [Thing(elements={"menu bar item": bar})]

    def _item(self, title, key=None, modifiers=0):
        return Thing(
            {"name": title, "enabled": "disables menus" not in self.desktop.quirks},
            {"attribute": _attributes(AXMenuItemCmdChar=key, AXMenuItemCmdModifiers=modifiers)},
        )


def _attributes(**values):
    return [Thing({"name": name, "value": value}) for name, value in values.items()]
