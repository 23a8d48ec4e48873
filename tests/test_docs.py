"""The docs' tables come from the code. `python -m tests.test_docs` writes them."""

import re
from pathlib import Path

import click
import pytest

from mailspur import settings
from mailspur.frontends.alfred.rows import ALL_ACTIONS, MODIFIERS
from mailspur.frontends.cli import mailspur
from mailspur.search.operators import OPERATORS, SYNTAX
from mailspur.tasks.actions import ON_FILES, ON_MESSAGES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def table(heading, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def operators():
    rows = [*SYNTAX.items(), *((operator.example, operator.meaning) for operator in OPERATORS.values())]
    return table(["Example", "Meaning"], [(f"`{example}`", meaning) for example, meaning in rows])


def settings_table():
    def row(setting):
        choices = "; ".join(f"`{value}`: {label.lower()}" for value, label in getattr(setting, "choices", {}).items())
        meaning = f"{setting.description} {choices}".strip()
        return setting.label, f"`{setting.name}`", setting.default and f"`{setting.default}`", meaning

    declared = [value for value in vars(settings).values() if isinstance(value, settings.Setting)]
    return table(["Setting", "Variable", "Default", "Meaning"], map(row, declared))


def keys():
    def raycast(shortcut):
        *modifiers, key = shortcut.split("+")
        return "".join(MODIFIERS[modifier] for modifier in modifiers) + key.upper()

    rows = []
    for on, actions in (("Message", ON_MESSAGES), ("File", ON_FILES)):
        first, *others = actions
        rows.append((on, first.title, "↩", "↩"))
        if on == "Message":
            rows.append((on, "List all actions", f"{MODIFIERS[ALL_ACTIONS]}↩", "⌘K"))
        rows.append((on, "Quick Look", "⌘Y", "⌘Y" if on == "File" else ""))
        for action in others:
            alfred = (
                f"{MODIFIERS[action.alfred]}↩" if action.alfred else "⌘C" if action.kind == "copy" else "in the list"
            )
            rows.append((on, action.title, alfred, raycast(action.raycast)))
    rows += [("Draft", "Open in Mail", "↩", "↩"), ("Draft", "Quick Look", "⌘Y", "⌘Y")]
    rows += [("Draft", "Show in Finder", "⌘↩", "⌘⇧O"), ("Draft", "Discard", "⌃↩", "⌃X")]
    return table(["On", "Action", "Alfred", "Raycast"], [*rows, ("Query", "Complete", "⇥", "⇥")])


def commands():
    def rows(group, lead=""):
        for name, command in group.commands.items():
            if isinstance(command, click.Group):
                yield from rows(command, f"{name} ")
                continue
            options = [f"[{p.opts[0]}]" for p in command.params if isinstance(p, click.Option) and p.name != "as_json"]
            arguments = [
                p.name.upper() + "..." * (p.nargs < 0) for p in command.params if isinstance(p, click.Argument)
            ]
            yield f"`{' '.join([lead + name, *options, *arguments])}`", command.help.splitlines()[0]

    return table(["Command", "What it does"], rows(mailspur))


TABLES = {"commands": commands, "keys": keys, "operators": operators, "settings": settings_table}


def with_current_tables(text):
    return re.sub(r"(?s)(<!-- (\w+) -->\n).*?(<!-- end -->)", lambda m: m[1] + TABLES[m[2]]() + m[3], text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    assert text == with_current_tables(text)
    assert [link for link in re.findall(r"\]\(([\w./-]+)[#)]", text) if not (page.parent / link).exists()] == []


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_current_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
