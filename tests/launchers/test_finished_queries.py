"""A half-typed filter is forgiven while someone types, and is an error anywhere else."""

import pytest

from tests.support.invoices import receive_invoices
from tests.support.launchers import answer, items, titles
from tests.support.mac import Mac

UNFINISHED = {
    "facture after:202": "“202”",
    "facture date:septem": "“septem”",
    "facture date: demain 2023": "“demain”",
    "facture date:2021..20": "“2021..20”",
    "facture date:..": "date: needs a value",
    "facture newer_than:2": "“2”",
    "facture larger:2.": "“2.”",
    "facture is:rea": "“rea”",
    "facture -has:li": "“li”",
    "facture in:anyw": "“anyw”",
    "facture from:": "from: needs a value",
    "from: is:read facture": "from: needs a value",
    'facture from:""': "from: needs a value",
    "facture from:@": "from: needs a value",
    "facture subject:(": "subject: needs a value",
    "facture OR": "OR needs",
    "OR facture": "OR needs",
    "(facture OR) volt": "OR needs",
    "facture AND": "AND needs",
    "facture -": "- needs",
    "facture -(": "- needs",
}


@pytest.fixture(scope="module")
def mac(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("finished")).with_one_account()
    receive_invoices(mac)
    return mac


@pytest.mark.parametrize(("query", "cause"), UNFINISHED.items())
def test_the_command_line_refuses_it_and_does_nothing(mac, query, cause):
    folder = mac.folder / "Saved"
    for command in (["search"], ["files"], ["files", "--save-to", folder]):
        assert cause in mac.error(*command, "--", query)["message"]
    assert cause in mac.error("draft new", "--no-open", f"--attach-all={query}")["message"]
    assert not folder.exists()
    assert mac.json("draft list")["drafts"] == []


@pytest.mark.parametrize("query", UNFINISHED)
def test_a_launcher_answers_it_and_offers_no_action_on_every_match(mac, query):
    assert not answer(mac, "files", query).on_every_match


@pytest.mark.parametrize(
    ("query", "count"),
    {
        "factu": 4,
        "facture from:vol": 3,
        "facture from: volt": 3,
        "facture date: 2023": 3,
        "facture date:2023..": 3,
        "facture in:inbox account:work is:read": 4,
        "Volt - facture": 3,
        "filename:(facture - txt)": 4,
        "(facture OR tarifs": 5,
        '"facture fin': 1,
    }.items(),
)
def test_what_is_understood_gives_the_same_files_everywhere(mac, query, count):
    assert mac.json("files", "--", query)["total"] == count
    screen = answer(mac, "files", query)
    assert (int(screen.total.split()[0]), bool(screen.on_every_match)) == (count, count > 1)


def test_picking_a_file_for_a_draft_is_typing_too(mac):
    assert titles(items(answer(mac, "picker", "tarifs after:202"))) == ["tarifs.txt"]
