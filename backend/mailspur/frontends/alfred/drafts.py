"""The screens that lead to a draft: choosing a file, then recipients or a draft to add it to."""

from __future__ import annotations

from mailspur import display, lean, settings
from mailspur.drafts import sizes
from mailspur.drafts.finder import find_files, on_disk
from mailspur.drafts.listing import Summary, waiting
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.folding import fold, words
from mailspur.frontends.alfred import rows
from mailspur.frontends.alfred.rows import Row
from mailspur.tasks.prepare import complete_recipients

# Between paths in one variable. A name can hold a tab or a line break, but a tidy path never holds this.
PATH_SEPARATOR = "//"
_FILES_SHOWN = 20
_PEOPLE_SHOWN = 6


def drafts_screen(query: str) -> Row:
    """The `draft` keyword: waiting drafts and files; after Tab on a file, its recipients."""
    if chosen := _chosen_file(query):
        rest = query[len(chosen) + 1 :]
        lead = query[: len(chosen) + 1] + "to:" * rest.startswith("to:")
        typed = "" if "to:".startswith(rest) else query[len(lead) :]
        return rows.screen(_recipient_rows([on_disk(chosen)], typed, lead))
    items = [_draft_row(draft) for draft in waiting() if _mentions(draft, query)]
    if query.strip() or not items:
        items += _file_rows(query, "New draft with this file", "screen", "recipients")
    return rows.screen(items)


def recipients_screen(query: str) -> Row:
    files = lean.getenv("files")
    return rows.screen(_recipient_rows(files.split(PATH_SEPARATOR), query, "")) if files else drafts_screen(query)


def reply_screen(query: str) -> Row:
    return rows.screen(_file_rows(query, "Reply with this file", "run", "new-draft", lean.getenv("target")))


def pass_on_screen(query: str) -> Row:
    """Recipients for a received attachment. It is copied out of the store once, at the first run."""
    if not (path := lean.getenv("files")):
        from mailspur.tasks.attachments import copy_of

        path = str(copy_of(lean.getenv("target")))
    return rows.screen(_recipient_rows([path], query, "")) | {"variables": {"files": path}}


def _file_rows(query: str, purpose: str, route: str, command: str, target: str = "") -> list[Row]:
    paths, notices = find_files(query.strip(), _FILES_SHOWN)
    if not paths:
        hint = f"Type words of a file’s name, or a path. Looked in {settings.FILE_FOLDERS.text()}."
        notices.append(Notice("no_match", "No such file", hint))
    items = []
    for path in paths:
        short = "~" + path.removeprefix(lean.getenv("HOME")) if path.startswith(lean.getenv("HOME") + "/") else path
        folder, _, name = short.rpartition("/")
        ending = "/" if lean.is_folder(lean.stat(path).st_mode) else " "
        item = rows.row(name, f"{purpose} · {folder}", "attach", **rows.leads_to(route, command, target, files=path))
        items.append(
            item | {"icon": {"type": "fileicon", "path": path}, "quicklookurl": path, "autocomplete": short + ending}
        )
    return items + [rows.notice(notice) for notice in notices]


def _chosen_file(query: str) -> str:
    """The file whose whole path, then a space, the query starts with."""
    path = query if query.startswith(("/", "~/")) else ""
    while path := path.rpartition(" ")[0]:
        if lean.stamp(full := on_disk(path)) and not lean.is_folder(lean.stat(full).st_mode):
            break
    return path


def _recipient_rows(paths: list[str], typed: str, lead: str) -> list[Row]:
    size = sizes.measure(paths)
    what = paths[0].rpartition("/")[2] if len(paths) == 1 else f"{len(paths)} files"
    what = f"{what} ({display.size(size)})"
    files = PATH_SEPARATOR.join(paths)

    def new_draft(title: str, subtitle: str, icon: str, recipients: str) -> Row:
        return rows.row(title, subtitle, icon, **rows.leads_to("run", "new-draft", arg=recipients, files=files))

    people = [
        new_draft(person.label, f"{person.address} · ↩ drafts, ⇥ adds another", "person", completed)
        | {"autocomplete": f"{lead}{completed}, "}
        for person, completed in complete_recipients(typed, _PEOPLE_SHOWN)
    ]
    add_to = [
        rows.row(f"Add to “{draft.title}”", draft.describe(), "attach", quicklookurl=draft.path)
        | rows.leads_to("run", "attach", draft.path, arg=draft.path, files=files)
        for draft in waiting()
        if _mentions(draft, typed)
    ]
    try:
        addressed = ", ".join([person.label for person in parse_recipients(typed)])
    except MailspurError as error:
        items = [*people, *add_to] or [rows.notice(error)]
    else:
        title = f"New draft to {addressed}" if addressed else "New draft"
        items = [new_draft(title, f"With {what}. Type to add recipients.", "draft", typed), *add_to, *people]
    return items[:1] + [rows.notice(warning) for warning in sizes.warnings(sizes.encoded(size))] + items[1:]


def _draft_row(draft: Summary) -> Row:
    def does(command: str) -> Row:
        return rows.leads_to("run", command, draft.path, arg=draft.path)

    mods = {
        "cmd": {"subtitle": "Show in Finder", **does("reveal")},
        "ctrl": {"subtitle": "Discard this draft", **does("discard")},
    }
    details = {"quicklookurl": draft.path, "type": "file:skipcheck", "mods": mods}
    return rows.row(draft.title, draft.describe(), "draft", **details, **does("open-draft"))


def _mentions(draft: Summary, query: str) -> bool:
    people = [str(person) for people in draft.recipients.values() for person in people]
    text = fold(" ".join([draft.subject, *people, *(name for name, _ in draft.attachments)]))
    return all(word in text for word in words(query))
