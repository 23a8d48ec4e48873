"""The docs' tables come from the code. `python -m tests.test_docs` writes them."""

import re
from pathlib import Path

import pytest

from mailspur import settings
from mailspur.search.operators import OPERATORS, SYNTAX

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
    return table(["Preference", "Variable", "Default", "Meaning"], map(row, declared))


TABLES = {"operators": operators, "settings": settings_table}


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
