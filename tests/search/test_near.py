"""What is offered when little or nothing matches: near matches, and other spellings."""

import pytest

from tests.support.mac import Mac
from tests.support.store import APRIL_2023, DAY, mail

MARTIN = "Hélène Martin <martin@cabinet.example>"


@pytest.fixture(scope="module")
def roof(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("near")).with_one_account()
    mac.receive(
        mail("Devis", "ardoises zinguerie lucarne", files=[("plan.txt", b"charpente faitage")]),
        mail("Relance", "ardoises zinguerie", sender=MARTIN, date=APRIL_2023 + DAY),
        mail("Compilation", "we are compiling it", date=APRIL_2023 + 40 * DAY),
    )
    return mac


def near(mac, query, command="search"):
    answer = mac.json(command, "--", query)
    return [
        (each.get("subject") or each["name"], each["missing"], each["corrected"])
        for each in answer["near"]
    ]


def test_they_come_apart_from_the_results_and_say_what_they_lack(roof):
    assert roof.subjects("ardoises zinguerie lucarne") == ["Devis"]
    assert near(roof, "ardoises zinguerie lucarne") == [("Relance", ["lucarne"], {})]
    assert near(roof, "lucrane") == [("Devis", ["lucrane"], {"lucrane": "lucarne"})]
    assert near(roof, "the mail from martin about zinguerie")[0] == (
        "Relance",
        ["the", "mail", "from", "about"],
        {},
    )
    assert near(roof, "charpente faitage poutre", "files") == [("plan.txt", ["poutre"], {})]
    assert "≈ lacks “lucarne”" in roof.run("search", "ardoises zinguerie lucarne").out


@pytest.mark.parametrize(
    "binding",
    ["from:dupont", "-relance", '"lucarne"', "date:2023-04-11", "subject:devis", "has:attachment"],
)
def test_operators_quotes_and_exclusions_bind(roof, binding):
    assert [subject for subject, *_ in near(roof, f"{binding} zinguerie ardoises poutre")] == [
        "Devis"
    ]


@pytest.mark.parametrize(
    "query", ["xyzzy plugh", "xyzzy plugh frobnitz ardoises", "the mail about xyzzy"]
)
def test_nonsense_gets_no_match(roof, query):
    answer = roof.json("search", query)
    assert (answer["results"], answer["near"], answer["total"]) == ([], [], 0)
    assert answer["notices"][0]["message"].startswith("No match")


def test_they_only_fill_nine_rows_of_the_first_page(mac):
    mac.receive(*(mail(f"N{n}", "ardoises zinc lucarne"[: 21 if n < 7 else 13]) for n in range(20)))
    assert len(near(mac, "ardoises zinc lucarne")) == 2
    assert mac.json("search", "--offset", 7, "ardoises zinc lucarne")["near"] == []
    assert mac.json("search", "--limit", 3, "ardoises ")["total"] == 20


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("atestation urssaf", "attestation urssaf"),
        ("vigilence", "vigilance"),
        ("attestasoin", "attestation"),
        ("edvis", "devis"),
    ],
)
def test_the_nearest_spelling_is_offered_apart_from_results(demo, typed, meant):
    answer = demo.json("search", typed)
    assert answer["results"] == []
    assert [suggestion["query"] for suggestion in answer["suggestions"]] == [meant]


def test_a_word_of_deleted_mail_is_not_suggested(mac):
    mac.store.remove(mac.receive(mail(body="amiante"), mail("Autre"))[0])
    mac.sync()
    assert mac.json("search", "amainte")["suggestions"] == []
