"""Which function draws which screen."""

from __future__ import annotations

from collections.abc import Callable

from mailspur.launcher.actions import BY_NAME, Kind, unknown
from mailspur.launcher.alfred import actions, files, items, results, upkeep
from mailspur.launcher.request import Request

# A screen is known by its own name, or by the kind of the action that opens it. These show only
# what the index and the cache reveal, so a resident process may draw them.
_RESIDENT_SCREENS: dict[str, Callable[[Request, str], items.Screen]] = {
    "mail": results.mail_screen,
    "files": files.files_screen,
    "actions": actions.actions_screen,
    Kind.SEARCH: results.mail_screen,
    Kind.THREAD: results.thread_screen,
    Kind.CHOOSE: actions.options_screen,
    Kind.CHOOSE_TO_COPY: actions.options_screen,
}


def draw(request: Request, name: str, query: str) -> items.Screen:
    screen = BY_NAME[name].kind if name in BY_NAME else name
    if screen in _RESIDENT_SCREENS:
        return _RESIDENT_SCREENS[screen](request, query)
    request.require_own_process()
    if screen == Kind.CONFIRM:
        return upkeep.question_screen(name, query)
    if screen == Kind.CHECK:
        return upkeep.checks_screen(request, query)
    from mailspur.launcher.alfred import drafts  # A search has no need of all that this imports.

    if screen not in drafts.SCREENS:
        raise unknown("screen", name)
    return drafts.SCREENS[screen](request, query)
