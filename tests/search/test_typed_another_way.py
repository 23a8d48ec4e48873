"""French and English as they are typed: genders, verbs, compounds, references and equivalents."""

import unicodedata

import pytest

from mailspur.query.spellings import reference_spellings
from mailspur.text.compounds import compounds_in
from tests.support.alfred import Alfred
from tests.support.mac import Mac
from tests.support.store import APRIL_2023, DAY, mail

# What is written, and what finds it.
FOUND = {
    "une facture impayée": ["impayé", "impayés", "impaye facture"],
    "le décompte définitif": ["définitive", "définitives"],
    "la visite annuelle": ["annuel"],
    "voici l’acompte": ["d'acompte", "d’acomptes", "D'ACOMP", "body:d'acompte"],
    "thanks to Quill": ["Quill's"],
    "votre résiliation": ["résilier", "résilié", "résiliées"],
    "nous avons remboursé": ["remboursement", "rembourser", "remboursez"],
    "il faut agrandir": ["agrandissement", "agrandie"],
    "we are compiling it": ["compile", "compiled", "compilation"],
    "the parcel was shipped": ["ship parcel", "shipping"],
    "commande BC77105": ["77105", "BC 77105", "BC-77105", "bc077105"],
    "pièce FA0004826": ["FA4826", "FA 4826", "4826", "FA-04826"],
    "offre DEV2026-0412": ["DEV2026-412", "DEV-2026-0412", "DEV20260412", "412"],
    "voir LotBCouvertureA": ["couverture"],
    "dossier XK 90210": ["XK90210"],
    "la co-propriété": ["copropriété", "copropriétés", "co propriété", "coprop"],
    "le soustraitant": ["sous-traitant", "sous traitant", "sous-traitants"],
    "total 2916,40EUR": ["2916,40", "2 916,40", "2916.4"],
    "reste 5 120,30 €": ["5120,30EUR", "EUR5120.30"],
    "ravalement de la façade nord": ["raval* nord", "body:raval* nord", "r* faç* nord"],
    "compte rendu de visite": ["CR visite", "visite CR"],
    "le PV de réception": ["procès-verbal", "proces verbal reception", "procès-verbaux"],
    "relevé d’identité bancaire": ["RIB"],
    "MAJ du planning": ["mise à jour planning", "mises a jour"],
    "rendez-vous mardi": ["RDV"],
    "voir EDL joint": ["l'état des lieux"],
    "le R.D.V. est pris": ["RDV"],
    "après vérification": ["vérifier", "vérifiée"],
    "elle est payée": ["payer"],
    "la peinture blanche": ["blanc"],
    "your quotes": ["devis"],
}
# What is written, and what only looks like it.
NOT_FOUND = {
    "une facture impayée": ['"impayé"', '"invoice"'],
    "voici l’acompte": ['"d\'acompte"'],
    "votre résiliation": ['"résilier"'],
    "commande BC77105": ['"77105"', "7710", "BC77106"],
    "offre DEV2026-0412": ['"DEV2026-412"', "DEV2026-4120"],
    "la co-propriété": ['"copropriété"'],
    "total 2916,40EUR": ["40", "2916,04"],
    "ravalement de la façade nord": ['"raval*" nord', "nord -raval*"],
    "compte rendu de visite": ['"CR"'],
    "vous devez une devise": ["devis"],
    "the mice were born": ["borne", "bornes"],
    "votre formation": ["format", "former"],
    "an excellent idea": ["excel"],
    "est-elle prête": ["Estelle"],
    "mais on verra": ["maison"],
    "soit 12 450EUR": ["450"],
    "votre attestation": ["attest"],
    "Martine et Denise arrivent": ["Martin", "Denis"],
    "voir LOT11-2": ["LOT1-12"],
    "le prix passe à 320 euros": ["A320"],
    "le montant de la règle": ["monter", "règlement"],
    "le terrassement": ["terrasse"],
    "la terrasse": ["terrassement"],
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    mac = Mac(tmp_path_factory.mktemp("typed")).with_one_account()
    texts = dict.fromkeys([*FOUND, *NOT_FOUND])
    mac.receive(
        *(mail("x", text, message_id=f"{n}@x.example") for n, text in enumerate(texts)),
    )
    return mac, {f"{n}@x.example": text for n, text in enumerate(texts)}


def texts_found(indexed, typed):
    mac, texts = indexed
    return [texts.get(result["message_id"]) for result in mac.search(typed)]


def each_of(cases):
    pairs = [(written, typed) for written, queries in cases.items() for typed in queries]
    return pytest.mark.parametrize(("written", "typed"), pairs)


@each_of(FOUND)
def test_found(indexed, written, typed):
    assert written in texts_found(indexed, typed)


@each_of(NOT_FOUND)
def test_not_found(indexed, written, typed):
    assert written not in texts_found(indexed, f"{typed} ")


def test_a_verb_is_one_in_the_language_of_its_mail(mac):
    mac.receive(
        mail("fr", "une porte pour les portiques"),
        mail("verbe", "il faut porter les plans"),
        mail("en", "we ported the code"),
    )
    assert set(mac.subjects("porte ")) == {"fr", "verbe"}


def test_the_typed_form_comes_before_another_gender_and_that_before_the_verb(mac):
    forms = ["résilié", "résiliée", "résiliation"]
    mac.receive(*(mail(f"N{n}", form, date=APRIL_2023 + n * DAY) for n, form in enumerate(forms)))
    assert mac.subjects("résilié ") == ["N0", "N1", "N2"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_file_is_found_by_a_part_of_its_name(mac, form):
    name = unicodedata.normalize(form, "PlanCharpenteÉtéV2.dwg")
    mac.receive(mail(files=[("logo.dwg", b"\0"), (name, b"\0\0")]))
    for typed in ("charpente ", "charp", "charpentes plan", "été v2 ", "filename:charpente dwg"):
        assert mac.one(typed)["matched_file"] == "PlanCharpenteÉtéV2.dwg", typed
        assert len(mac.json("files", typed)["results"]) == 1, typed
    assert len(mac.search("dwg -charpente")) == 1


def test_the_excerpt_has_the_word_that_a_part_is_in(indexed):
    mac, _ = indexed
    assert mac.one("77105 ")["excerpt"] == "commande BC77105"


def test_a_code_or_a_link_has_no_parts():
    assert not any(compounds_in("a3f9c2e17b https://x.example/PlanCharpente aGVsbG8gd29y").values())


def test_only_a_reference_is_padded():
    assert ("007",) not in reference_spellings(("7",))
    assert ("1234",) not in reference_spellings(("12", "34"))


def test_a_row_names_the_equivalent_that_it_has(workflow, mac):
    mac.receive(
        mail("Banque", files=[("a.txt", "Relevé d'identité bancaire".encode())]),
        mail("RIB", date=APRIL_2023 - DAY),
        mail("Tilleuls", files=[("suivi.xlsx", b"")]),
    )
    found = {result["subject"]: result.get("found_as") for result in mac.search("rib")}
    assert found == {"RIB": None, "Banque": ["relevé d’identité bancaire"]}
    assert [file["found_as"] for file in mac.json("files", "excel tilleuls")["results"]] == [
        [".xlsx"]
    ]
    assert "as “relevé d’identité bancaire”" in mac.run("search", "rib").out
    alfred = Alfred(workflow, mac.env).keyword("mail excel tilleuls")
    assert alfred.item("Tilleuls")["subtitle"].startswith("as “.xlsx” · ")


def test_a_kind_of_file_finds_only_itself(mac):
    mac.receive(mail("Mot", "sous Excel"), mail("Ancien", files=[("a.xls", b"")]))
    assert mac.subjects("xlsx ") == []


def test_the_user_adds_equivalents_from_upkeep(workflow, mac):
    mac.receive(mail("Ordre de service"), mail("Compte rendu"))
    alfred = Alfred(workflow, mac.env).keyword("mail > equiv").enter("Edit Equivalents")
    ((_, path),) = mac.calls("open")
    assert "Ordre de service" not in alfred.keyword("mail OS ").titles
    with open(path, "a") as file:
        file.write("OS, ordre de service\n")
    assert alfred.keyword("mail OS ").titles == ["Ordre de service"]
    assert alfred.keyword("mail CR ").titles == ["Compte rendu"]
    alfred.keyword("mail > equiv").enter("Edit Equivalents")
    alfred.keyword("mail > remove").enter().enter("Remove, and Keep Drafts")
    assert "Kept your equivalents" in alfred.notifications[-1]
    assert (mac.home / "equivalents.txt").read_text().endswith("OS, ordre de service\n")


@pytest.mark.parametrize(
    "saved",
    [
        "GO = gros œuvre".encode(),
        "\ufeff# Les miens\r\n\r\n go ;\u00a0Gros Œuvre ,\r\n".encode(),
        "GO\tgros œuvre # à moi\r".encode("utf-16"),
        "GO, gros œuvre\n".encode("cp1252"),
    ],
)
def test_equivalents_are_read_however_they_were_saved(mac, saved):
    mac.receive(mail("Gros oeuvre"))
    (mac.home / "equivalents.txt").write_bytes(saved)
    answer = mac.json("search", "GO ")
    assert (answer["total"], answer["notices"]) == (1, [])


def test_a_bad_line_of_equivalents_is_named_and_the_others_hold(mac):
    mac.receive(mail("Gros oeuvre"))
    (mac.home / "equivalents.txt").write_text("GO, gros oeuvre\nOS ordre de service\n")
    answer = mac.json("search", "GO ")
    assert answer["total"] == 1
    assert answer["notices"][0]["message"].startswith("Line 2 of your equivalents needs two")
