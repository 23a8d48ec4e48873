"""Recipients and a subject on one line, as they are typed in Alfred."""

import pytest

from mailspur.drafts.draft import DraftFields
from mailspur.launcher.screens.recipient_line import read_line

A, B = "a@x.example", "b@x.example"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"{A}, CC: {B} subject:Re: lot 4", DraftFields(to=f"{A},", cc=B, subject="Re: lot 4")),
        (f"subject:Pie\u0300ces to:{A} bcc:{B}", DraftFields(to=A, bcc=B, subject="Pièces")),
        (f'subject:"Note to: all" cc:{B}', DraftFields(cc=B, subject="Note to: all")),
        (f'subject:Écran 27" cc:{B}', DraftFields(cc=B, subject='Écran 27"')),
        (f"mailto:{A} cc:{A} cc:{B}", DraftFields(to=f"mailto:{A}", cc=f"{A}; {B}")),
    ],
)
def test_a_field_runs_until_the_next_mark(line, expected):
    assert read_line(line) == expected
