"""The codes, numbers and links that a message holds."""

import pytest

from mailspur.messages.details import details_in
from mailspur.messages.read import leads_to
from mailspur.text.links import Link

IBAN = "FR14 2004 1010 0505 0001 3M02 606"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Votre code de vérification est 048213.", ["code 048213"]),
        ("Your code, valid until 2027:\n\n123 456\n", ["code 123456"]),
        ("G-482913 is your verification code", ["code 482913"]),
        ("Enter this code to sign in.\n\nK7Q2ZP", ["code K7Q2ZP"]),
        ("Code postal : 44000. Facture 482913, code de la route.", []),
        ("The code review of 2023 cost 1200 €", []),
        (f"IBAN : {IBAN} BIC PSSTFRPP", ["iban FR1420041010050500013M02606"]),
        (IBAN.replace(" ", "\u00a0").lower(), ["iban FR1420041010050500013M02606"]),
        (IBAN.replace("606", "607"), []),
        (
            "GB82WEST12345698765432 DE89 3704 0044 0532 0130 00",
            ["iban GB82WEST12345698765432", "iban DE89370400440532013000"],
        ),
        ("Tél. 06.39.98.12.34 ou +33 (0)1 99 00 12 34", ["phone 0639981234", "phone +33199001234"]),
        ("(202) 555-0143, 020 7946 0958", ["phone 2025550143", "phone 02079460958"]),
        ("Le 01.02.2023 10:30, SIRET 123 456 789 00012, https://a.example/?0639981234", []),
    ],
)
def test_details(text, found):
    assert [f"{detail.kind} {detail.value}" for detail in details_in(text)] == found


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("https://www.banque.example/compte", "banque.example"),
        ("https://banque.example@autre.example/", "autre.example"),
        ("https://autre.example\\@banque.example/", "autre.example"),
        ("https://bänque.example/", "xn--bnque-gra.example"),
        (
            "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fa.example",
            "a.example (through eur01.safelinks.protection.outlook.com)",
        ),
        ("https://[", "a malformed address"),
        ("mailto:jean@toit.example?subject=Devis", "jean@toit.example"),
    ],
)
def test_where_a_link_leads(url, host):
    assert leads_to(Link("banque.example", url)) == host
