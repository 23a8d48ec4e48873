"""Recipients and a subject on one line, as they are typed in Alfred."""

import pytest

from mailspur.launcher.alfred.addressing import Addressing, read

A, B = "a@x.example", "b@x.example"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"{A}, CC: {B} subject:Re: lot 4", Addressing(to=f"{A},", cc=B, subject="Re: lot 4")),
        (f"subject:Pie\u0300ces to:{A} bcc:{B}", Addressing(to=A, bcc=B, subject="Pièces")),
        (f'subject:"Note to: all" cc:{B}', Addressing(cc=B, subject="Note to: all")),
        (f'subject:Écran 27" cc:{B}', Addressing(cc=B, subject='Écran 27"')),
        (f"mailto:{A} cc:{A} cc:{B}", Addressing(to=f"mailto:{A}", cc=f"{A}; {B}")),
    ],
)
def test_a_field_runs_until_the_next_mark(line, expected):
    assert read(line) == expected
