"""Text as people type it."""

import unicodedata

import pytest

from mailspur.index.fulltext import MOST_LISTED
from mailspur.text.folding import fold
from tests.support import launchers
from tests.support.mac import Mac
from tests.support.store import mail

# What is written, and what is typed.
FOUND = [
    ("Décompte GÉNÉRAL", "general decompte"),
    ("decompte", "DÉCOMPTE"),
    (unicodedata.normalize("NFD", "청구서 ガス й"), "청구서 ガス й"),
    ("청구서를", unicodedata.normalize("NFD", "구서")),
    ("main d’œuvre", "oeuvre"),
    ("main d’œuvre", "d'oeuvre"),
    ("aujourd'hui", "aujourd’hui"),
    ("Straße Søren Łódź", "strasse soren lodz"),
    ("ﬁnance ＡＢＣ", "finance abc"),
    ("cou\u00adver\u00adture", "couverture"),
    ("Windows™", "windows "),
    ("昨日東京都で会議", "東京"),
    ("请查收发票PDF", "发票 pdf"),
    ("हिन्दी भाषा", "हिन्दी"),
    ("Facture FA-2023/0412.", "FA-2023/0412"),
    ("Facture FA-2023/0412.", "0412"),
    ("écrire à a.b@c-d.example", "a.b@c-d.example"),
    ("18\u202f450,00 €", "18 450,00 €"),
    ("un sous-traitant", "sous-traitant"),
    ("un sous-traitant", "traitant"),
    ("le gros œuvre", "« gros oeuvre »"),
    ("le gros œuvre", "“gros oeu"),
    ("du C++ moderne", "C++"),
    ("Facture FA-2023/0412.", "FA-2023/"),
    ("Facture FA-20234", "FA-2023/"),
    ("paule.petit", "paul."),
    ("lundi", "l'"),
    ("réunion", unicodedata.normalize("NFD", "ré")),
    ("bretzel 🥨", "bretzel 🥨"),
    ("Re: AND NEAR(x) * ^y {z}", "Re: NEAR(x) * ^y {z}"),
]
NOT_FOUND = [
    ("attestation urssaf", "attest urssaf"),
    ("attestation", "attest "),
    ("attestation", '"attest"'),
    ("FA-0412/2023", "FA-2023/0412"),
    ("京東", "東京"),
    ("cours", "C++"),
    ("cours", "C#"),
    ("cours", '"C++'),
    ("cours", "c❤️"),
    ("カス", "ガス"),
    ("हिन्दी", "द "),
]
NUMBERS = {written: number for number, (written, _) in enumerate(FOUND + NOT_FOUND)}


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    """Each text is the body of one message and the subject of another."""
    mac = Mac(tmp_path_factory.mktemp("words")).with_one_account()
    mac.receive(
        mail("Autre", message_id="other"),
        *(mail("Corps", text, message_id=f"body.{n}") for text, n in NUMBERS.items()),
        *(mail(text, message_id=f"subject.{n}") for text, n in NUMBERS.items()),
    )
    return mac


def places_found(texts, written, typed):
    ids = {each["message_id"] for each in texts.search(typed)}
    assert "other" not in ids
    return [place for place in ("body", "subject") if f"{place}.{NUMBERS[written]}" in ids]


@pytest.mark.parametrize(("written", "typed"), FOUND)
def test_found(texts, written, typed):
    assert places_found(texts, written, typed) == ["body", "subject"]


@pytest.mark.parametrize(("written", "typed"), NOT_FOUND)
def test_not_found(texts, written, typed):
    assert places_found(texts, written, typed) == []


def test_a_character_folds_alike_in_a_query_and_in_a_long_body():
    padding = "é " * 150
    for character in [*map(chr, range(0x180)), "’"]:
        word = f"a{character}b"
        assert fold(padding + word) == "e " * 150 + fold(word), ascii(character)


@pytest.mark.parametrize("command", ["search", "search-files"])
def test_a_query_without_a_word_says_so_and_lists_nothing(mac, command):
    mac.receive(mail("🥨", files=[("🥨.txt", b"sel")]))
    for typed in ("🥨", "++ €", '"…"', "-🥨", "subject:🥨", "from:@", "in:🥨", "in:anywhere 🥨"):
        answer = launchers.typed(mac, typed, command)
        assert answer["results"] == [], typed
        assert [notice["code"] for notice in answer["notices"]] == ["no_words"], typed
    for unfinished in ("-", '"', "(", "from:"):
        assert len(launchers.typed(mac, unfinished, command)["results"]) == 1, unfinished


def test_prose_that_looks_like_a_filter_needs_quotes_unless_it_is_being_typed(mac):
    mac.receive(mail(body="Save the date: wedding"))
    assert launchers.typed(mac, "Save the date: wedding")["results"]
    assert "quotes" in mac.error("search", "Save the date: wedding")["hint"]
    assert mac.search('"Save the date: wedding"')


@pytest.mark.parametrize(
    "count",
    [2, MOST_LISTED // 2, MOST_LISTED // 2 + 1, MOST_LISTED, MOST_LISTED + 1, MOST_LISTED + 2],
)
def test_a_prefix_finds_every_word_that_it_begins(mac, count):
    words = ["lots", *(f"lots{number}" for number in range(count - 2)), "lotsя"]
    mac.receive(*(mail(word, f"les {word}") for word in [*words, "lot", "lotr", "lott"]))
    for typed in ("lots", "subject:lots", '"les lots'):
        singular = [] if typed.startswith('"') else ["lot"]
        assert sorted(mac.subjects(typed, "--limit", 500)) == sorted(words + singular)


def test_two_letters_find_every_word_that_they_begin(mac):
    words = ["qz", "qza", "qzab", "qzb1", "qz9", "qzя", "qzяя"]
    mac.receive(*(mail(word, f"les {word}") for word in [*words, "q", "qy", "qyz", "r"]))
    for typed in ("qz", "subject:qz", '"les qz'):
        assert sorted(mac.subjects(typed)) == sorted(words)


def test_a_prefix_finds_a_word_too_long_for_the_index_to_keep_whole(mac):
    mac.receive(mail("Long", "lotsx" + "я" * 20_000), mail("Court", "lots"))
    assert sorted(mac.subjects("lots")) == ["Court", "Long"]


def test_an_empty_query_lists_recent_mail_and_pages_do_not_overlap(demo):
    assert demo.subjects()[:2] == ["Clés de la cave", "Harbour Yard drawings"]
    everything = [message["id"] for message in demo.search("le ")]
    pages = [
        demo.json("search", "--limit", 7, "--offset", start, "le ")
        for start in range(0, len(everything), 7)
    ]
    assert [message["id"] for page in pages for message in page["results"]] == everything
    assert [page["more"] for page in pages] == [True] * (len(pages) - 1) + [False]


def test_an_excerpt_shows_the_word_that_the_row_does_not(mac):
    mac.receive(
        mail("Devis", f"Devis. {'Avant cela. ' * 20}Les ardoises d’Angers. {'Après cela. ' * 20}")
    )
    excerpt = mac.one("devis ardoi")["excerpt"]
    assert excerpt.startswith("…Avant cela. Avant cela. Les ardoises d’Angers. Après")
    assert excerpt.endswith("…")
