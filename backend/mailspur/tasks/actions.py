"""Every action on a result, declared once, so that both launchers offer the same ones."""

from __future__ import annotations

from mailspur.search.parser import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from mailspur.index.records import Message


class Action:
    """`kind` is what a launcher does about it, and `value` what it does it with; None if it does not apply.

    run      has the backend perform it          copy     puts the value on the clipboard
    choose   offers options, then as run         read     shows the message
    thread   lists the conversation              search   searches for the value
    reply    asks for files to answer with       draft    starts a draft with the attachment
    """

    def __init__(
        self,
        name: str,
        title: str,
        icon: str,
        kind: str = "run",
        *,
        alfred: str = "",
        raycast: str = "",
        value: Callable[[Any], str | None] = lambda _: "",
    ) -> None:
        self.name = name
        self.title = title
        self.icon = icon
        self.kind = kind
        self.alfred = alfred  # The modifier held with Return.
        self.raycast = raycast
        self.value = value

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "title": self.title, "icon": self.icon, "kind": self.kind, "shortcut": self.raycast}


def _only_if(applies: Callable[[Message], object]) -> Callable[[Message], str | None]:
    return lambda message: "" if applies(message) else None


def _with_person(message: Message) -> str | None:
    return f"with:{quoted(address)} " if (address := message.correspondent.address) else None


# The first of each is what Return does.
ON_MESSAGES = (
    Action("open", "Open in Mail", "message"),
    Action("read", "Read", "read", "read", alfred="fn", raycast="cmd+y"),
    Action("thread", "Show Thread", "thread", "thread", alfred="alt", raycast="cmd+t"),
    Action("person", "All Mail with This Person", "person", "search", raycast="cmd+shift+t", value=_with_person),
    Action("reply", "Reply", "reply", raycast="cmd+r"),
    Action("reply-all", "Reply All", "reply-all", raycast="cmd+shift+r"),
    Action("reply-with-file", "Reply with a File", "attach", "reply", alfred="cmd", raycast="cmd+shift+a"),
    Action("forward", "Forward", "forward", raycast="cmd+shift+f"),
    Action("save", "Save Attachments", "save", alfred="ctrl", raycast="cmd+s", value=_only_if(lambda m: m.filenames)),
    Action("copy-link", "Copy Link", "link", "copy", raycast="cmd+shift+c", value=lambda m: m.link or None),
    Action("mark-read", "Mark as Read", "message", raycast="cmd+shift+u", value=_only_if(lambda m: m.unread)),
    Action("mark-unread", "Mark as Unread", "unread", raycast="cmd+shift+u", value=_only_if(lambda m: not m.unread)),
    Action("flag", "Flag", "flag", "choose", raycast="cmd+shift+l"),
    Action("move", "Move to Mailbox", "mailbox", "choose", raycast="cmd+shift+m"),
    Action(
        "trash", "Move to Trash", "trash", raycast="ctrl+x", value=_only_if(lambda m: m.mailboxes[0].role != "trash")
    ),
)
ON_FILES = (
    Action("open-file", "Open", "folder"),
    Action("pass-on", "Attach to New Draft", "attach", "draft", alfred="cmd", raycast="cmd+n"),
    Action("open-its-message", "Open Message in Mail", "message", alfred="alt", raycast="cmd+shift+o"),
    Action("save", "Save", "save", alfred="ctrl", raycast="cmd+s"),
    Action("copy-file", "Copy File", "link", alfred="fn", raycast="cmd+shift+c"),
)
