"""The actions that read further: a conversation, what a message holds, the inside of a file."""

from __future__ import annotations

from mailspur.launcher.actions.action import Action, Job, Kind, Option, Outcome, silently
from mailspur.launcher.deferred import conversation, file_text, highlights, links, programs, read

_DETAIL_LABELS = {"code": "One-time code", "iban": "IBAN, checksum verified", "phone": "Phone"}


def _conversation_text(id: str) -> str:
    return read.shortened(str(conversation.read_conversation(id)), "Show the thread")


def _link_options(id: str) -> list[Option]:
    """The host comes first, where a long text cannot push it out of sight."""
    options = []
    for link in read.read(id).links:
        host = links.destination(link)
        has_own_text = link.text and link.text not in link.url
        title = f"{host} · {link.text}" if has_own_text else host
        options.append(Option(link.url, title, link.url))
    return options


def _open_link(job: Job) -> None:
    programs.open_item(links.require_openable(job.value))


def _detail_options(id: str) -> list[Option]:
    return [
        Option(detail.value, detail.text, _DETAIL_LABELS[detail.kind])
        for detail in read.read(id).details
    ]


ON_MESSAGES = (
    Action(
        "conversation",
        "Read Conversation",
        "thread",
        Kind.READ,
        raycast="cmd+shift+y",
        run=lambda job: Outcome(_conversation_text(job.target)),
        marked_text=lambda id, query: highlights.marked(_conversation_text(id), query),
    ),
    Action(
        "open-web-link",
        "Open a Link in It",
        "link",
        Kind.CHOOSE,
        raycast="cmd+l",
        options=_link_options,
        without_options="This message has no link",
        is_text_preview=True,
        run=silently(_open_link),
    ),
    Action(
        "copy-web-link",
        "Copy a Link in It",
        "link",
        Kind.CHOOSE_TO_COPY,
        raycast="cmd+opt+l",
        options=_link_options,
        without_options="This message has no link",
        is_text_preview=True,
    ),
    Action(
        "copy-detail",
        "Copy Code, Phone or IBAN",
        "lock",
        Kind.CHOOSE_TO_COPY,
        raycast="cmd+shift+k",
        options=_detail_options,
        without_options="No code, phone number or valid IBAN was found in this message",
        is_text_preview=True,
    ),
)

ON_FILES = (
    Action(
        "read-file",
        "Read",
        "read",
        Kind.READ,
        raycast="cmd+shift+y",
        run=lambda job: Outcome(file_text.plain_view(job.target, job.query)),
        marked_text=lambda id, query: file_text.marked_view(id, query),
        after_reading="open-file",
    ),
)
