"""Fourteen years of a building surveyor's mail, in French and English.

Every person in it is made up.
"""

from __future__ import annotations

import random
import time
from collections.abc import Iterable
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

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
NEWSLETTER = "Bâti Hebdo <lettre@bati.example>"

_HOUR, _DAY, _YEAR = 3600, 86_400, 365 * 86_400
_SITES = [
    "rue des Tilleuls",
    "école Jules-Verne",
    "Moulin Vert",
    "quai Saint-Éloi",
    "ferme des Aubrais",
]
_PROJECTS = ["Harbour Yard", "Elm Street library", "Kiln Lane", "Old Brewery"]
_NEWSLETTER_PAGE = (
    "<style>p{margin:0}</style><h1>Bâti Hebdo</h1><p>Toiture&nbsp;: dix conseils pour un devis.</p>"
)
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
        store.add_mailbox(work, "Archivés", "archive")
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
                "year": time.localtime(moment).tm_year - 1,
            }
            me, box = {
                OKAFOR: (EXCHANGE, self.exchange_inbox),
                SISTER: (ICLOUD, self.personal),
            }.get(sender, (WORK, self.local if age > 10 * _YEAR else self.sites))
            mail = self._mail(subject.format(**words), sender, me, moment, body.format(**words))
            # Like many Exchange accounts, this one keeps only recent bodies on the Mac.
            is_kept = me != EXCHANGE or age <= 8 * _YEAR
            self._store.add(mail, box, file="whole" if is_kept else "none")
            if me == EXCHANGE and chance.random() < 0.4:
                text = "Thanks Grace, I will have it by Thursday."
                self._reply(mail, me, moment + _HOUR, text, self.exchange_sent)
            if chance.random() < 0.15:
                letter = self._mail("La lettre du bâtiment", NEWSLETTER, GMAIL, moment, "")
                letter.html, letter.bulk = _NEWSLETTER_PAGE, True
                self._store.add(letter, self.all_mail)

    def paperwork(self) -> None:
        add, write = self._store.add, self._mail
        urssaf = "Urssaf <contact@urssaf.example>"
        text = (
            "Bonjour,\n\nVotre attestation de vigilance est disponible. "
            "Elle est valable six mois.\n\nL’Urssaf"
        )
        certificate = pdf("URSSAF", "Attestation de vigilance", "Code de sécurité : 7QK2M9")
        mail = write("Votre attestation de vigilance", urssaf, GMAIL, "2018-03-12", text)
        mail.files = [("attestation-2018.pdf", certificate)]
        add(mail, self.admin, flag=2)

        text = "Voici l’extrait demandé."
        mail = write("Documents de la société", MARTIN, WORK, "2021-09-02", text)
        mail.files = [("Kbis.pdf", pdf("Extrait Kbis", "Atelier Roux, SARL", "Greffe de Nantes"))]
        add(mail, self.inbox, file="partial")
        files = [("Bilan.pdf", pdf("Bilan"))]
        self._reply(mail, WORK, "2021-09-03", "Merci. Voici le bilan signé.", self.sent, files)

        text = "Please find our invoice attached."
        invoice = pdf("Northbridge Ltd", "Invoice NB-2019/0877", "Total due: £4,310.00")
        mail = write("Invoice for Kiln Lane", OKAFOR, EXCHANGE, "2019-06-14", text)
        mail.files = [("scan0042.pdf", invoice)]
        add(mail, self.exchange_inbox, file="partial")

    def roofing_job(self) -> None:
        add, write = self._store.add, self._mail
        text = (
            "Bonjour Camille,\n\nVoici notre devis pour le lot 4, "
            "charpente et couverture.\n\nJean Dupont"
        )
        prices = pdf(
            "Dupont Toitures", "Devis D-2023/118", "Ardoises et zinguerie : 18 450,00 € HT"
        )
        plan = pdf("Plan de toiture", "Pente 45°, deux lucarnes")
        quote = write("Devis lot 4", DUPONT, WORK, "2023-04-11", text)
        quote.cc = [GMAIL]
        quote.files = [("Devis lot 4.pdf", prices), ("Plan toiture.pdf", plan)]
        add(quote, self.sites, file="partial")
        add(quote, self.gmail_inbox)
        text = "Merci Jean. Pouvez-vous chiffrer les gouttières ?"
        question = self._reply(quote, WORK, "2023-04-12", text, self.sent)
        text = "Les gouttières sont comprises dans le prix."
        self._reply(question, DUPONT, "2023-04-13", text, self.sites)

        bill = pdf("Dupont Toitures", "Facture FA-2023/0412", "Net à payer : 22 140,00 €")
        mail = write(
            "Notre facture", DUPONT, WORK, "2023-10-02", "Ci-joint la facture des travaux."
        )
        mail.files = [("facture.pdf", bill)]
        add(mail, self.sites, file="partial")
        mail = write("Réception du chantier", LEFEVRE, WORK, "2023-11-20", "Sans réserve.")
        add(mail, self.sites)

        for day, amount in (("2024-01-15", 12450.5), ("2024-02-19", 13980.25)):
            sheet = spreadsheet(
                ["Poste", "Montant", "Date"], ["Gros œuvre", amount, date.fromisoformat(day)]
            )
            mail = write(
                "Situation de travaux", LEFEVRE, WORK, day, "Le décompte à jour est joint."
            )
            mail.files = [("Décompte.xlsx", sheet)]
            add(mail, self.sites)
        self._reply(mail, WORK, "2024-02-20", "Bien reçu, je le valide.", self.sent, mail.files)

    def this_week(self) -> None:
        add, write, now = self._store.add, self._mail, self._now
        text = "Il reste la retenue."
        add(write("Relance : solde du lot 4", DUPONT, WORK, now - 2 * _DAY, text), self.inbox)
        text = "J’ai croisé Dupont sur le chantier."
        add(write("Le couvreur", LEFEVRE, WORK, now - _DAY, text), self.inbox)
        text = "Parpaings : tarif périmé."
        add(write("Ancien tarif", LEFEVRE, WORK, now - 3 * _DAY, text), self.trash)
        lottery = "Prize <win@lottery.example>"
        add(write("You have won", lottery, GMAIL, now - _DAY, "Claim now."), self.spam)
        text = "Revision C is attached."
        mail = write("Harbour Yard drawings", OKAFOR, EXCHANGE, now - 4 * _HOUR, text)
        mail.files = [("Drawings rev C.pdf", pdf("Harbour Yard, revision C"))]
        add(mail, self.exchange_inbox, read=False, flag=0, file="hollow")
        mail = write("Clés de la cave", SISTER, ICLOUD, now - 60, "Elles sont chez moi.")
        add(mail, self.personal, read=False)

    def _mail(self, subject: str, sender: str, to: str, when: int | str, body: str) -> Mail:
        """`when` is a moment, or a day."""
        if isinstance(when, str):
            when = int(datetime.fromisoformat(f"{when}T09:30").timestamp())
        self._count += 1
        message_id = f"demo-{self._count}@mail.example"
        return Mail(subject, sender, [to], when, body, message_id=message_id)

    def _reply(
        self,
        to: Mail,
        sender: str,
        when: int | str,
        text: str,
        box: Box,
        files: Iterable[tuple[str, bytes]] = (),
    ) -> Mail:
        quoted = "\n".join(f"> {line}" for line in to.body.splitlines())
        subject = f"Re: {to.subject.removeprefix('Re: ')}"
        reply = self._mail(subject, sender, to.sender, when, f"{text}\n\n{quoted}")
        reply.files = list(files)
        reply.references = [*to.references, to.message_id]
        self._store.add(reply, box)
        return reply
