"""Script Filter rows that any screen may need."""

from __future__ import annotations

from mailspur import lean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mailspur.errors import Notice
    from mailspur.index.records import File, Message
    from mailspur.search.answer import Proposal
    from mailspur.tasks.actions import Action

Row = dict[str, object]

MODIFIERS = {"cmd": "⌘", "alt": "⌥", "ctrl": "⌃", "shift": "⇧", "fn": "fn "}
ALL_ACTIONS = "shift"
SOON, WHILE_SYNCING = 0.15, 0.5

_NOTICE_ICONS = {"no_access": "lock", "indexing": "progress", "damaged_index": "progress", "no_match": "search"}
_REMEDIES = {"no_access": "grant-access", "crash": "open-log"}
_PROPOSAL_ICONS = {"person": "person", "mailbox": "mailbox", "account": "account", "anywhere": "trash"}


def screen(items: list[Row], *, rerun: bool = False) -> Row:
    # With `skipknowledge`, Alfred keeps our order, and the selection over a rerun.
    return {"items": items, "skipknowledge": True, **({"rerun": WHILE_SYNCING} if rerun else {})}


def row(title: str, subtitle: str, icon: str, **more: object) -> Row:
    return {"title": title, "subtitle": subtitle, "icon": {"path": f"icons/{icon}.png"}, **more}


def leads_to(route: str, command: str, target: str = "", arg: str = "", **variables: str) -> Row:
    """What choosing a row, or a modifier on it, does. For a screen, `arg` is the query it opens with."""
    return {"arg": arg, "variables": {"route": route, "command": command, "target": target, **variables}}


def takes(action: Action, target: str, value: str) -> Row:
    if action.kind in ("run", "copy", "read"):
        return leads_to(action.kind, action.name, target, arg=value)
    return leads_to("screen", action.name, target, arg=value, files="")


def with_actions(result: Message | File, actions: tuple[Action, ...], **mods: Row) -> Row:
    """What Return and each modifier do to a result."""
    for action in actions:
        if action.alfred:
            value = action.value(result)
            if value is None:
                mods[action.alfred] = {"valid": False, "subtitle": f"{action.title}: there are none"}
            else:
                mods[action.alfred] = {"subtitle": action.title, **takes(action, result.id, value)}
    return {**takes(actions[0], result.id, result.id), "mods": mods}


def notice(notice: Notice) -> Row:
    icon = _NOTICE_ICONS.get(notice.code, "warning")
    text = {"copy": f"{notice.message} {notice.hint}", "largetype": f"{notice.message}\n{notice.hint}"}
    if notice.code in _REMEDIES:
        remedy = leads_to("run", _REMEDIES[notice.code], arg=notice.code)
        return row(notice.message, f"↩ opens it. {notice.hint}", icon, uid=notice.code, text=text, **remedy)
    return row(notice.message, notice.hint, icon, uid=notice.code, text=text, valid=False)


def proposal(proposal: Proposal) -> Row:
    icon = _PROPOSAL_ICONS.get(proposal.kind, "search")
    return completion(proposal.title, f"⇥ {proposal.detail}", icon, proposal.query)


def completion(title: str, subtitle: str, icon: str, query: str) -> Row:
    """A row that Tab or Return turns into `query`."""
    return row(title, subtitle, icon, uid=f"complete {query}", valid=False, autocomplete=query)


def has_paused(query: str) -> bool:
    """Whether this run is Alfred's rerun of a query that has been answered once."""
    return lean.getenv("answered") == signature(query)


def signature(query: str) -> str:
    return f"{lean.getenv('command')}:{query}"  # Variables carry over from one screen to the next.
