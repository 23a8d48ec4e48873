"""The rows of drafts that wait, or can be restored."""

from __future__ import annotations

from mailspur.drafts import DAYS_RESTORABLE
from mailspur.drafts.listing import DISCARDED, SENT, Summary, chosen, has_any
from mailspur.errors import Notice
from mailspur.launcher.actions import ON_DRAFTS, Action
from mailspur.launcher.actions.on_drafts import RESTORE
from mailspur.launcher.alfred import items
from mailspur.launcher.alfred.items import Item
from mailspur.text.folding import fold, words

_SHELF_ICONS = {SENT: "message", DISCARDED: "trash"}


def waiting_row(draft: Summary) -> Item:
    return items.item(
        draft.title,
        draft.describe(),
        "draft",
        quicklookurl=draft.path,
        type="file:skipcheck",  # Alfred's own file actions then apply to `arg`.
        mods=items.modifiers(ON_DRAFTS, draft, draft.path),
        **items.takes(ON_DRAFTS[0], draft.path, draft.path),
    )


def action_row(action: Action, draft: Summary, **variables: str) -> Item:
    title = f"{action.title} “{draft.title}”"
    effect = items.takes(action, draft.path, draft.path, **variables)
    return items.item(title, draft.describe(), action.icon, quicklookurl=draft.path, **effect)


def shelf_rows() -> list[Item]:
    """The ways to the drafts that can be restored."""
    subtitle = f"⇥ Restore one. They are kept for {DAYS_RESTORABLE} days."
    return [
        items.completion(f"{name.title()} drafts", subtitle, icon, f"{name}:")
        for name, icon in _SHELF_ICONS.items()
        if has_any(name)
    ]


def restore_rows(query: str) -> list[Item]:
    """Empty unless the query starts with `sent:` or `discarded:`."""
    name, colon, typed = query.partition(":")
    if not colon or name not in _SHELF_ICONS:
        return []
    listing = chosen(only_discarded=name == DISCARDED, only_sent=name == SENT)
    listed = [action_row(RESTORE, draft) for draft in listing.drafts if mentions(draft, typed)]
    if not listed:
        hint = f"A draft is kept for {DAYS_RESTORABLE} days after it is {name}."
        listed.append(items.notice(Notice("no_match", f"No such {name} draft", hint)))
    return listed + unreadable_rows(listing.notices)


def unreadable_rows(notices: list[Notice]) -> list[Item]:
    # They share a code, which would otherwise be the `uid` of them all.
    return [items.notice(notice) | {"uid": notice.message} for notice in notices]


def mentions(draft: Summary, query: str) -> bool:
    people = [str(person) for people in draft.recipients.values() for person in people]
    text = fold(" ".join([draft.subject, *people, *(file.name for file in draft.attachments)]))
    return all(word in text for word in words(query))
