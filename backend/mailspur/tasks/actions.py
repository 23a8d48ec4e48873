"""Every action on a result, declared once, so that both launchers offer the same ones."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Action:
    """`kind` is what a launcher does about it, and `value` what it does it with; None if it does not apply.

    run      has the backend perform it
    copy     puts the value on the clipboard
    draft    starts a draft with the file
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


# The first is what Return does.
ON_MESSAGES = (
    Action("open", "Open in Mail", "message"),
    Action("copy-link", "Copy Link", "link", "copy", raycast="cmd+shift+c", value=lambda m: m.link or None),
    Action(
        "save", "Save Attachments", "save", alfred="ctrl", raycast="cmd+s", value=lambda m: "" if m.filenames else None
    ),
)
ON_FILES = (
    Action("open-file", "Open", "folder"),
    Action("pass-on", "Attach to New Draft", "attach", "draft", alfred="cmd", raycast="cmd+n"),
    Action("open-its-message", "Open Message in Mail", "message", alfred="alt", raycast="cmd+shift+o"),
    Action("save", "Save", "save", alfred="ctrl", raycast="cmd+s"),
    Action("copy-file", "Copy File", "link", alfred="fn", raycast="cmd+shift+c"),
)
