"""The lines above a quoted or forwarded message, in French or in English."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mailspur.index.records import Message
from mailspur.text import display
from mailspur.text.folding import words

# Folded words that are frequent in mail. “De”, “des”, “du” and “la” are left out, or German and
# Spanish would be taken for French.
_FRENCH_WORDS = frozenset(
    words(
        """je vous nous votre vos notre tu ton mon sont suis etre avons avez et une le les
        pour avec dans sur pas au aux ce cette qui qu mais ou tres bien oui ci joint voici voila
        bonjour bonsoir salut merci cordialement cdlt bonne journee soiree demain accord parfait
        recu envoye devis facture reunion demande commande dossier"""
    )
)
_ENGLISH_WORDS = frozenset(
    words(
        """i you we your our my is are be have has and the this that these for with from to of it
        not but can will would please find attached here hello hi dear thanks thank regards yes
        tomorrow sent invoice quote meeting order"""
    )
)
_WORDS_JUDGED = 60  # A legal notice, or an excerpt, in the other language often follows.
_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"


@dataclass(frozen=True)
class Language:
    """The quotation or the forward in a stored draft is found again by these same lines."""

    quotation: str
    forward: str
    labels: tuple[str, ...]
    date: Callable[[float], str]

    def above_quotation(self, message: Message) -> str:
        return self.quotation.format(f"{self.date(message.date)}, {message.sender}")

    def above_forward(self, message: Message) -> str:
        """Never with its Bcc."""
        to, cc = (", ".join(map(str, message.recipients(field))) for field in ("to", "cc"))
        values = (str(message.sender), self.date(message.date), message.subject, to, cc)
        lines = [f"{label} {value}" for label, value in zip(self.labels, values) if value]
        return "\n".join([self.forward, *lines])


def _french_date(moment: float) -> str:
    local = time.localtime(moment)
    month = _MONTHS.split()[local.tm_mon - 1]
    return f"{local.tm_mday} {month} {local.tm_year} à {time.strftime('%H:%M', local)}"


_ENGLISH = Language(
    quotation="On {} wrote:",
    forward="-------- Forwarded message --------",
    labels=("From:", "Date:", "Subject:", "To:", "Cc:"),
    date=display.day_and_time,
)
_FRENCH = Language(
    quotation="Le {} a écrit :",
    forward="-------- Message transféré --------",
    labels=("De :", "Date :", "Objet :", "À :", "Cc :"),
    date=_french_date,
)
LANGUAGES = (_ENGLISH, _FRENCH)


def language_of(evidence: Iterable[str]) -> Language:
    """By the first of these texts that leans to one language. English serves for any other."""
    for text in evidence:
        without_links = [word for word in text.split() if "/" not in word and "@" not in word]
        start = words(" ".join(without_links[:_WORDS_JUDGED]))
        if lead := sum((word in _FRENCH_WORDS) - (word in _ENGLISH_WORDS) for word in start):
            return _FRENCH if lead > 0 else _ENGLISH
    return _ENGLISH
