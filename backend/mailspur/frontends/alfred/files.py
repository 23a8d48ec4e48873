"""The `mailfile` keyword: attachments as files."""

from __future__ import annotations

from mailspur import display
from mailspur.frontends.alfred import results, rows
from mailspur.frontends.alfred.rows import Row
from mailspur.tasks.actions import ON_FILES
from mailspur.tasks.find import find_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mailspur.index.records import File

_PREVIEWED = 9
# Alfred draws a type's own icon from its identifier, with no file at hand.
_TYPES = {
    "pdf": "com.adobe.pdf",
    "spreadsheet": "org.openxmlformats.spreadsheetml.sheet",
    "document": "org.openxmlformats.wordprocessingml.document",
    "slides": "org.openxmlformats.presentationml.presentation",
    "image": "public.image",
    "archive": "public.zip-archive",
    "text": "public.plain-text",
    "other": "public.data",
}


def files_screen(typed: str) -> Row:
    page, query = results.split_page(typed)
    answer = find_files(query, offset=(page - 1) * results.PAGE, limit=results.PAGE, live=True)
    items = [_file_row(file) for file in answer.files]
    if rows.has_paused(typed):
        from mailspur.tasks.attachments import previews

        copies = previews(answer.files[:_PREVIEWED])
        for file, item in zip(answer.files, items):
            if file.id in copies:
                item["quicklookurl"] = str(copies[file.id])
                item["icon"] = {"type": "fileicon", "path": str(copies[file.id])}
    return results.results_screen(typed, answer, items)


def _file_row(file: File) -> Row:
    return {
        "uid": file.id,
        "title": file.name,
        "subtitle": " · ".join([file.message.who, display.when(file.message.date), file.weight, file.message.title]),
        "icon": {"type": "filetype", "path": _TYPES[file.kind]},
        "text": {"copy": file.name, "largetype": file.name},
        **rows.with_actions(file, ON_FILES),
    }
