"""The lines above a quoted or forwarded message, in French or in English."""

from __future__ import annotations

import time
from collections.abc import Iterable

from mailspur.index.records import Message
from mailspur.text import display
from mailspur.text.folding import words

# Folded words that are frequent in mail. “De”, “des”, “du” and “la” are left out, or German and
# Spanish would be taken for French.
_FRENCH = frozenset(
    words(
        """je vous nous votre vos notre tu ton mon sont suis etre avons avez et une le les
        pour avec dans sur pas au aux ce cette qui qu mais ou tres bien oui ci joint voici voila
        bonjour bonsoir salut merci cordialement cdlt bonne journee soiree demain accord parfait
        recu envoye devis facture reunion demande commande dossier"""
    )
)
_ENGLISH = frozenset(
    words(
        """i you we your our my is are be have has and the this that these for with from to of it
        not but can will would please find attached here hello hi dear thanks thank regards yes
        tomorrow sent invoice quote meeting order"""
    )
)
_WORDS_JUDGED = 60  # A legal notice, or an excerpt, in the other language often follows.
_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"


def is_french(evidence: Iterable[str]) -> bool:
    """By the first of these texts that leans to one language. English serves for any other."""
    for text in evidence:
        without_links = [word for word in text.split() if "/" not in word and "@" not in word]
        start = words(" ".join(without_links[:_WORDS_JUDGED]))
        if lead := sum((word in _FRENCH) - (word in _ENGLISH) for word in start):
            return lead > 0
    return False


def of_quotation(message: Message, *, in_french: bool) -> str:
    if in_french:
        return f"Le {_french_date(message.date)}, {message.sender} a écrit :"
    return f"On {display.day_and_time(message.date)}, {message.sender} wrote:"


def of_forward(message: Message, *, in_french: bool) -> str:
    """Never with its Bcc."""
    if in_french:
        title, date = "Message transféré", _french_date(message.date)
        labels = ("De :", "Date :", "Objet :", "À :", "Cc :")
    else:
        title, date = "Forwarded message", display.day_and_time(message.date)
        labels = ("From:", "Date:", "Subject:", "To:", "Cc:")
    to, cc = (", ".join(map(str, message.recipients(field))) for field in ("to", "cc"))
    values = (str(message.sender), date, message.subject, to, cc)
    lines = [f"{label} {value}" for label, value in zip(labels, values) if value]
    return "\n".join([f"-------- {title} --------", *lines])


def _french_date(moment: float) -> str:
    local = time.localtime(moment)
    month = _MONTHS.split()[local.tm_mon - 1]
    return f"{local.tm_mday} {month} {local.tm_year} à {time.strftime('%H:%M', local)}"
