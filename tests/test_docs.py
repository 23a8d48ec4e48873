"""The docs' tables come from the code. `python -m tests.test_docs` writes them."""

import ast
import re
from pathlib import Path

import click
import pytest

from mailspur import settings
from mailspur.cli import mailspur
from mailspur.launcher import catalog
from mailspur.launcher.alfred import ALL_ACTIONS, key_label
from mailspur.launcher.screen import Effect
from mailspur.query.operators import OPERATORS, SYNTAX

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def table(heading, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def operators():
    rows = [
        *SYNTAX.items(),
        *((operator.example, operator.meaning) for operator in OPERATORS.values()),
    ]
    return table(["Example", "Meaning"], [(f"`{example}`", meaning) for example, meaning in rows])


def settings_table():
    def default(setting):
        if isinstance(setting, settings.Switch):
            return "On" if setting.default == "1" else "Off"
        if isinstance(setting, settings.Choice):
            return setting.choices[setting.default]
        return setting.default and f"`{setting.default}`"

    rows = [(each.label, each.description, default(each)) for each in settings.IN_LAUNCHERS]
    return table(["Setting", "Meaning", "Default"], rows)


def variables():
    def meaning(setting):
        if setting not in settings.IN_LAUNCHERS:
            return setting.description
        if isinstance(setting, settings.Choice):
            choices = (
                f"`{value}` ({label[0].lower()}{label[1:]})"
                for value, label in setting.choices.items()
            )
            return f"{setting.label}: {', '.join(choices)}"
        return setting.label

    declared = [value for value in vars(settings).values() if isinstance(value, settings.Setting)]
    rows = [
        (f"`{each.name}`", each.default and f"`{each.default}`", meaning(each)) for each in declared
    ]
    return table(["Variable", "Default", "Setting"], rows)


def alfred_key(action):
    if action.variant_of:
        return f"⌘↩ on {catalog.BY_NAME[action.variant_of].title}, in the list"
    if action.alfred:
        return key_label(action.alfred)
    return "⌘C" if action.effect is Effect.COPY else "in the list"


def raycast_key(action):
    if not action.raycast:
        return "in the list"
    symbols = {"cmd": "⌘", "opt": "⌥", "ctrl": "⌃", "shift": "⇧"}
    *modifiers, key = action.raycast.split("+")
    return "".join(symbols[modifier] for modifier in modifiers) + key.upper()


def keys(actions, *launchers_own):
    first, *others = actions
    rows = [(each.title, alfred_key(each), raycast_key(each)) for each in others]
    rows = [(first.title, "↩", "↩"), *launchers_own, *rows]
    return table(["Action", "Alfred", "Raycast"], rows)


def commands():
    def rows(group, lead=""):
        for name, command in group.commands.items():
            if isinstance(command, click.Group):
                yield from rows(command, f"{name} ")
                continue
            options = [
                f"[{p.opts[0]}]"
                for p in command.params
                if isinstance(p, click.Option) and p.name != "as_json"
            ]
            arguments = [
                p.name.upper() + "..." * (p.nargs < 0)
                for p in command.params
                if isinstance(p, click.Argument)
            ]
            yield f"`{' '.join([lead + name, *options, *arguments])}`", command.help.splitlines()[0]

    return table(["Command", "What it does"], rows(mailspur))


LIST_ALL = ("List all actions", key_label(ALL_ACTIONS), "⌘K")
QUICK_LOOK = ("Quick Look", "⌘Y", "⌘Y")
TABLES = {
    "commands": commands,
    "operators": operators,
    "settings": settings_table,
    "variables": variables,
    "message_keys": lambda: keys(catalog.ON_MESSAGES, LIST_ALL, ("Quick Look", "⌘Y", "")),
    "person_keys": lambda: keys(catalog.ON_PEOPLE),
    "file_keys": lambda: keys(
        [*catalog.ON_FILES, catalog.SAVE_ALL, catalog.ATTACH_ALL], LIST_ALL, QUICK_LOOK
    ),
    "draft_keys": lambda: keys(catalog.ON_DRAFTS, LIST_ALL, QUICK_LOOK),
}


def with_current_tables(text):
    return re.sub(
        r"(?s)(<!-- (\w+) -->\n).*?(<!-- end -->)", lambda m: m[1] + TABLES[m[2]]() + m[3], text
    )


def links(page):
    """The file and the anchor of each link that stays inside the project."""
    for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@each_page
def test_tables_are_current(page):
    text = page.read_text("utf-8")
    assert text == with_current_tables(text)


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert set(others) <= {target for target, _ in links(readme)}


def test_troubleshooting_quotes_what_the_product_says():
    texts = [(ROOT / "workflow/launch.sh").read_text("utf-8")]
    for path in ROOT.glob("backend/mailspur/**/*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    said = "\n".join(texts)
    quoted = re.findall("“(.*?)”", (ROOT / "docs/troubleshooting.md").read_text("utf-8"))
    pieces = [piece.strip() for quotation in quoted for piece in quotation.split("…")]
    assert pieces
    assert [piece for piece in pieces if piece not in said] == []


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_current_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
