"""Fourteen years of a building surveyor's mail, in French and English.

Every person in it is made up.
"""

from __future__ import annotations

import random
import time
from contextlib import closing
from datetime import date, datetime
from pathlib import Path
from typing import Any

from mailspur.demo.papers import pdf, spreadsheet
from mailspur.demo.store_writer import Box, Mail, StoreWriter

WORK = "Camille Roux <camille@atelier-roux.example>"
GMAIL = "Camille Roux <camille.roux@gmail.example>"
EXCHANGE = "Camille Roux <c.roux@northbridge.example>"
ICLOUD = "Camille Roux <camille@icloud.example>"
DUPONT = "Jean Dupont <jean.dupont@dupont-toitures.example>"
MARTIN = "Hélène Martin <helene.martin@cabinet-martin.example>"
OKAFOR = "Grace Okafor <g.okafor@northbridge.example>"
LEFEVRE = "Noé Lefèvre <noe@lefevre-maconnerie.example>"
SISTER = "Léa Roux <lea@famille-roux.example>"

_HOUR, _DAY, _YEAR = 3600, 86_400, 365 * 86_400
_SITES = [
    "rue des Tilleuls",
    "école Jules-Verne",
    "Moulin Vert",
    "quai Saint-Éloi",
    "ferme des Aubrais",
]
_PROJECTS = ["Harbour Yard", "Elm Street library", "Kiln Lane", "Old Brewery"]
_ROUTINE = [
    (
        LEFEVRE,
        "Compte rendu de visite, {site}",
        "Les fondations sont coulées à {site}. Le gros œuvre suit son cours.",
    ),
    (
        DUPONT,
        "Planning couverture, {site}",
        "Nous posons les ardoises jeudi si le temps le permet. Accès par la cour.",
    ),
    (
        MARTIN,
        "Pièces comptables {year}",
        "Il me manque deux relevés bancaires pour clore l’exercice {year}.",
    ),
    (
        OKAFOR,
        "Site meeting: {project}",
        "Minutes for {project}: the drainage survey is done, the steel is a week late.",
    ),
    (
        OKAFOR,
        "Cost plan for {project}",
        "The client asks for a revised cost plan. Can you price the roof by Friday?",
    ),
    (
        SISTER,
        "Dimanche ?",
        "On déjeune chez maman dimanche. J’apporte le dessert, tu t’occupes du fromage ?",
    ),
]


def write_archive(folder: Path) -> Path:
    """Returns the root of the store."""
    with closing(StoreWriter(folder / "Library")) as store:
        archive = _Archive(store)
        archive.routine()
        archive.paperwork()
        archive.roofing_job()
        archive.this_week()
    return store.root


class _Archive:
    def __init__(self, store: StoreWriter) -> None:
        self._store = store
        self._now = int(time.time())
        self._count = 0
        work = store.add_account("Atelier", "camille@atelier-roux.example")
        self.inbox = store.add_mailbox(work, "INBOX")
        self.sent = store.add_mailbox(work, "Éléments envoyés", "sent")
        self.trash = store.add_mailbox(work, "Corbeille", "trash")
        store.add_mailbox(work, "Indésirables", "junk")
        self.sites = store.add_mailbox(work, "Chantiers/Rénovations")
        gmail = store.add_account("Gmail", "camille.roux@gmail.example")
        self.all_mail = store.add_mailbox(gmail, "[Gmail]/Tous les messages", "all")
        self.gmail_inbox = store.add_mailbox(gmail, "INBOX", backing=self.all_mail)
        self.admin = store.add_mailbox(gmail, "Administratif", backing=self.all_mail)
        self.spam = store.add_mailbox(gmail, "[Gmail]/Spam", "junk")
        exchange = store.add_account("Northbridge", "c.roux@northbridge.example", "ews")
        self.exchange_inbox = store.add_mailbox(exchange, "Inbox")
        self.exchange_sent = store.add_mailbox(exchange, "Sent Items")
        self.personal = store.add_mailbox(
            store.add_account("iCloud", "camille@icloud.example"), "INBOX"
        )
        self.local = store.add_mailbox(store.add_account("On My Mac", scheme="local"), "Archives")

    def routine(self) -> None:
        chance = random.Random(14)
        for age in range(14 * _YEAR, 20 * _DAY, -29 * _DAY):
            moment = self._now - age + chance.randrange(_DAY)
            sender, subject, body = chance.choice(_ROUTINE)
            words = {
                "site": chance.choice(_SITES),
                "project": chance.choice(_PROJECTS),
                "year": _year(moment) - 1,
            }
            me, box = {
                OKAFOR: (EXCHANGE, self.exchange_inbox),
                SISTER: (ICLOUD, self.personal),
            }.get(sender, (WORK, self.local if age > 10 * _YEAR else self.sites))
            mail = self._mail(subject.format(**words), sender, me, moment, body.format(**words))
            # Like many Exchange accounts, this one keeps only recent bodies on the Mac.
            self._store.add(
                mail, box, file="none" if me == EXCHANGE and age > 8 * _YEAR else "whole"
            )
            if me == EXCHANGE and chance.random() < 0.4:
                self._reply(
                    mail,
                    me,
                    moment + _HOUR,
                    "Thanks Grace, I will have it by Thursday.",
                    self.exchange_sent,
                )
            if chance.random() < 0.15:
                html = (
                    "<style>p{margin:0}</style><h1>Bâti Hebdo</h1>"
                    "<p>Toiture&nbsp;: dix conseils pour un devis.</p>"
                )
                letter = self._mail(
                    "La lettre du bâtiment", "Bâti Hebdo <lettre@bati.example>", GMAIL, moment, ""
                )
                letter.html, letter.bulk = html, True
                self._store.add(letter, self.all_mail)

    def paperwork(self) -> None:
        certificate = pdf("URSSAF", "Attestation de vigilance", "Code de sécurité : 7QK2M9")
        text = (
            "Bonjour,\n\nVotre attestation de vigilance est disponible. "
            "Elle est valable six mois.\n\nL’Urssaf"
        )
        mail = self._mail(
            "Votre attestation de vigilance",
            "Urssaf <contact@urssaf.example>",
            GMAIL,
            "2018-03-12",
            text,
        )
        mail.files = [("attestation-2018.pdf", certificate)]
        self._store.add(mail, self.admin, flag=2)

        mail = self._mail(
            "Documents de la société", MARTIN, WORK, "2021-09-02", "Voici l’extrait demandé."
        )
        mail.files = [("Kbis.pdf", pdf("Extrait Kbis", "Atelier Roux, SARL", "Greffe de Nantes"))]
        self._store.add(mail, self.inbox, file="partial")
        self._reply(
            mail,
            WORK,
            "2021-09-03",
            "Merci. Voici le bilan signé.",
            self.sent,
            [("Bilan.pdf", pdf("Bilan"))],
        )

        mail = self._mail(
            "Invoice for Kiln Lane",
            OKAFOR,
            EXCHANGE,
            "2019-06-14",
            "Please find our invoice attached.",
        )
        mail.files = [
            ("scan0042.pdf", pdf("Northbridge Ltd", "Invoice NB-2019/0877", "Total due: £4,310.00"))
        ]
        self._store.add(mail, self.exchange_inbox, file="partial")

    def roofing_job(self) -> None:
        text = (
            "Bonjour Camille,\n\nVoici notre devis pour le lot 4, "
            "charpente et couverture.\n\nJean Dupont"
        )
        quote = self._mail("Devis lot 4", DUPONT, WORK, "2023-04-11", text, cc=[GMAIL])
        quote.files = [
            (
                "Devis lot 4.pdf",
                pdf(
                    "Dupont Toitures", "Devis D-2023/118", "Ardoises et zinguerie : 18 450,00 € HT"
                ),
            ),
            ("Plan toiture.pdf", pdf("Plan de toiture", "Pente 45°, deux lucarnes")),
        ]
        self._store.add(quote, self.sites, file="partial")
        self._store.add(quote, self.gmail_inbox)
        answer = self._reply(
            quote,
            WORK,
            "2023-04-12",
            "Merci Jean. Pouvez-vous chiffrer les gouttières ?",
            self.sent,
        )
        self._reply(
            answer, DUPONT, "2023-04-13", "Les gouttières sont comprises dans le prix.", self.sites
        )

        bill = self._mail(
            "Notre facture", DUPONT, WORK, "2023-10-02", "Ci-joint la facture des travaux."
        )
        bill.files = [
            (
                "facture.pdf",
                pdf("Dupont Toitures", "Facture FA-2023/0412", "Net à payer : 22 140,00 €"),
            )
        ]
        self._store.add(bill, self.sites, file="partial")
        self._store.add(
            self._mail("Réception du chantier", LEFEVRE, WORK, "2023-11-20", "Sans réserve."),
            self.sites,
        )

        for day, amount in (("2024-01-15", 12450.5), ("2024-02-19", 13980.25)):
            statement = self._mail(
                "Situation de travaux", LEFEVRE, WORK, day, "Le décompte à jour est joint."
            )
            rows: list[list[object]] = [
                ["Poste", "Montant", "Date"],
                ["Gros œuvre", amount, date.fromisoformat(day)],
            ]
            statement.files = [("Décompte.xlsx", spreadsheet(*rows))]
            self._store.add(statement, self.sites)
        self._reply(
            statement, WORK, "2024-02-20", "Bien reçu, je le valide.", self.sent, statement.files
        )

    def this_week(self) -> None:
        now, add = self._now, self._store.add
        add(
            self._mail(
                "Relance : solde du lot 4", DUPONT, WORK, now - 2 * _DAY, "Il reste la retenue."
            ),
            self.inbox,
        )
        add(
            self._mail(
                "Le couvreur", LEFEVRE, WORK, now - _DAY, "J’ai croisé Dupont sur le chantier."
            ),
            self.inbox,
        )
        add(
            self._mail("Ancien tarif", LEFEVRE, WORK, now - 3 * _DAY, "Parpaings : tarif périmé."),
            self.trash,
        )
        add(
            self._mail(
                "You have won", "Prize <win@lottery.example>", GMAIL, now - _DAY, "Claim now."
            ),
            self.spam,
        )
        drawings = self._mail(
            "Harbour Yard drawings", OKAFOR, EXCHANGE, now - 4 * _HOUR, "Revision C is attached."
        )
        drawings.files = [("Drawings rev C.pdf", pdf("Harbour Yard, revision C"))]
        add(drawings, self.exchange_inbox, read=False, flag=0, file="hollow")
        add(
            self._mail("Clés de la cave", SISTER, ICLOUD, now - 60, "Elles sont chez moi."),
            self.personal,
            read=False,
        )

    def _mail(
        self, subject: str, sender: str, to: str, when: int | str, body: str, **more: Any
    ) -> Mail:
        if isinstance(when, str):
            when = int(datetime.fromisoformat(f"{when}T09:30").timestamp())
        self._count += 1
        return Mail(
            subject,
            sender,
            [to],
            when,
            body,
            message_id=f"demo-{self._count}@mail.example",
            **more,
        )

    def _reply(
        self,
        to: Mail,
        sender: str,
        when: int | str,
        text: str,
        box: Box,
        files: list[tuple[str, bytes]] | None = None,
    ) -> Mail:
        quoted = "\n".join(f"> {line}" for line in to.body.splitlines())
        subject = f"Re: {to.subject.removeprefix('Re: ')}"
        reply = self._mail(
            subject, sender, to.sender, when, f"{text}\n\n{quoted}", files=files or []
        )
        reply.references = [*to.references, to.message_id]
        self._store.add(reply, box)
        return reply


def _year(moment: int) -> int:
    return time.localtime(moment).tm_year
