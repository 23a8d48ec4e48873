"""What a conversation leaves out of a reply, and above all what it keeps."""

import pytest

from mailspur.text.quotations import EarlierMessages, without_quotations

HEADING = "Devis lot 4 Jean Dupont <jean@toit.example> Camille Roux <camille@atelier.example>"
FIRST = "Bonjour,\n\nLe total est de 1 200 € pour la toiture. Oui ou non ?\n\nJean"
QUOTED = "> Bonjour,\n>\n> Le total est de 1 200 € pour\n> la toiture. Oui ou non ?\n>\n> Jean"
OUTLOOK = (
    "De : Jean Dupont <jean@toit.example>\nEnvoyé : mardi 11 avril 2023 09:14\n"
    "À : Camille Roux\nObjet : RE: Devis lot 4\n\n"
)


@pytest.mark.parametrize(
    "reply",
    [
        f"Oui. Merci\n\nLe 11 avril 2023, Jean Dupont a écrit :\n{QUOTED}",
        f"On 11 April 2023, Jean wrote:\n\n> Oui ou non ?\nOui.\n{QUOTED}\nMerci",
        f"Oui.\nMerci\n\n{OUTLOOK}{FIRST}",
    ],
)
def test_a_replys_own_words(reply):
    assert without_quotations(reply).split() == ["Oui.", "Merci"]


def shown(reply):
    earlier = EarlierMessages()
    earlier.add(HEADING, FIRST)
    return earlier.removed_from(reply)


@pytest.mark.parametrize(
    "quotation",
    [
        QUOTED,
        f"Le 11 avr. 2023 à 09:14, Jean Dupont <jean@toit.example> a écrit\u00a0:\n\n{QUOTED}",
        f"On Tue, Apr 11, 2023 at 9:14 AM Jean Dupont <\njean@toit.example> wrote:\n{QUOTED}",
        f"> On 11 Apr 2023, at 09:14, Jean Dupont wrote:\n>\n{QUOTED}",
        f"On 11 Apr 2023, at 09:14, Jean Dupont wrote:\n\n{FIRST}",
        f"Le 11/04/2023 à 09h14, Jean Dupont a écrit :\n{QUOTED}",
        f"> Subject: Devis\n> From: jean@toit.example\n> To: Camille\n> Date: 11 Apr\n>\n{QUOTED}",
        f"________________\n{OUTLOOK}{FIRST}",
        f"-----Message d'origine-----\n{OUTLOOK}{FIRST}",
        "-----Original Message-----\nFrom: Jean Dupont [mailto:jean@toit.example]\n"
        f"Sent: Tuesday, April 11, 2023 9:14 AM\nTo: Camille Roux\nSubject: Devis lot 4\n\n{FIRST}",
    ],
)
def test_a_repeated_quotation_goes_with_its_introduction(quotation):
    assert shown(f"D’accord.\n\n{quotation}") == "D’accord."


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        (QUOTED.replace("1 200", "1 900"), "1 900 €"),
        (QUOTED.replace("1 200", "-1 200"), "-1 200 €"),
        (OUTLOOK + FIRST.replace("?", "? Non, trop cher."), "Non, trop cher."),
        (OUTLOOK + FIRST.replace("?", "?\n\nOui"), "?\nOui"),
        (OUTLOOK.replace("Roux", "Roux; Léa Martin") + FIRST, "Léa Martin"),
        (f"Le solde attendra, comme Jean a écrit :\n{QUOTED}", "Le solde attendra"),
        (f"Le 12 avril\nLe 11 avr. 2023, Jean Dupont a écrit :\n{QUOTED}", "Le 12 avril"),
        ("> Un message jamais reçu.", "Un message jamais reçu."),
        ("Bonjour,\n\nMerci.\n\nJean", "Bonjour,\n\nMerci.\n\nJean"),
    ],
)
def test_what_no_earlier_message_says_stays(reply, kept):
    assert kept in shown(reply)


def test_an_answer_keeps_the_end_of_its_question():
    reply = "> Bonjour,\n>\n> Oui ou non ?\n\nOui.\n\n> Jean"
    assert shown(reply) == "> … Oui ou non ?\nOui."
