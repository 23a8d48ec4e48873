"""What French and English say of a word: its other number, a name's spellings, if it is filler."""

from __future__ import annotations

import re

from mailspur.query.tree import Phrase
from mailspur.text.display import composed
from mailspur.text.folding import words

# Singular and plural.

_SHORTEST_SINGULAR = 3

# The ending of a singular, and that of its plural.
_ENDINGS = (
    ("", "s"),
    ("al", "aux"),
    ("eau", "eaux"),
    ("eu", "eux"),
    ("yau", "yaux"),
    ("y", "ies"),
    ("ss", "sses"),
    ("x", "xes"),
    ("ch", "ches"),
    ("sh", "shes"),
    ("sis", "ses"),
)
_IRREGULAR_PAIRS = """
    travail/travaux bail/baux corail/coraux vitrail/vitraux soupirail/soupiraux vantail/vantaux
    bijou/bijoux caillou/cailloux chou/choux genou/genoux hibou/hiboux joujou/joujoux
    materiau/materiaux preau/preaux etau/etaux oeil/yeux ciel/cieux aieul/aieux
    monsieur/messieurs madame/mesdames mademoiselle/mesdemoiselles
    man/men woman/women child/children person/people foot/feet tooth/teeth mouse/mice goose/geese
    chairman/chairmen foreman/foremen salesman/salesmen workman/workmen tradesman/tradesmen
    calf/calves half/halves knife/knives leaf/leaves life/lives loaf/loaves shelf/shelves
    thief/thieves wife/wives wolf/wolves wharf/wharves scarf/scarves
    bus/buses bonus/bonuses campus/campuses gas/gases lens/lenses status/statuses virus/viruses
    alias/aliases census/censuses surplus/surpluses quiz/quizzes
    cargo/cargoes echo/echoes embargo/embargoes hero/heroes potato/potatoes tomato/tomatoes
    addendum/addenda appendix/appendices criterion/criteria curriculum/curricula index/indices
    matrix/matrices memorandum/memoranda phenomenon/phenomena radius/radii
"""
# Words that only look like the plural of another: "mois" is not several "moi".
_NOT_PLURALS = """
    news means always perhaps does goes this thus plus less unless
    devis avis mois fois fils cours fonds poids puits pays mars paris vers dans sans sous tous
    mais puis repas temps corps frais vieux mieux faux taux chaux
"""

_IRREGULAR = [pair.split("/") for pair in _IRREGULAR_PAIRS.split()]
_OTHER_NUMBER = dict(_IRREGULAR) | {plural: singular for singular, plural in _IRREGULAR}
_FALSE_PLURALS = set(_NOT_PLURALS.split())
# Pairs that the endings would join, and that are different words.
_FALSE_PAIRS = {("bal", "baux"), ("basis", "bases")}
_LATIN_WORD = re.compile(r"[a-z]+")


def other_numbers(word: str) -> list[str]:
    """What a folded word could be in the other number. Some of these will not be words at all."""
    if not _LATIN_WORD.fullmatch(word):
        return []
    found = [_OTHER_NUMBER[word]] if word in _OTHER_NUMBER else []
    for singular_ending, plural_ending in _ENDINGS:
        if word.endswith(singular_ending):
            plural = word.removesuffix(singular_ending) + plural_ending
            if _is_pair(word, plural):
                found.append(plural)
        if word.endswith(plural_ending):
            singular = word.removesuffix(plural_ending) + singular_ending
            if _is_pair(singular, word):
                found.append(singular)
    return list(dict.fromkeys(found))


def _is_pair(singular: str, plural: str) -> bool:
    if len(singular) < _SHORTEST_SINGULAR or plural.endswith("ss"):
        return False
    return plural not in _FALSE_PLURALS and (singular, plural) not in _FALSE_PAIRS


# The ways that a person's name is typed: O'Brien or OBrien, Müller or Mueller.

_NAME_PART = re.compile(r"[^\W\d_]+(?:['’ʼ][^\W\d_]+)*")
_WITHOUT_APOSTROPHES = str.maketrans("", "", "'’ʼ")
_UMLAUTS_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe"})
_SPELLED_OUT_UMLAUT = re.compile(r"(?<=[aou])e")
_BEFORE_AN_APOSTROPHE = re.compile(r"(dell|dall|[odlnm])(.{3,})")


def name_parts(name: str) -> list[str]:
    return _NAME_PART.findall(composed(name))


def name_spellings(part: str) -> set[Phrase]:
    """Each way to type one part of a name, folded."""
    part = composed(part).lower()
    forms = {part, part.translate(_WITHOUT_APOSTROPHES)}
    forms |= {form.translate(_UMLAUTS_SPELLED_OUT) for form in forms}
    return {tuple(words(form)) for form in forms}


def name_guesses(word: str) -> list[Phrase]:
    """How the index would hold a folded word, were it a name typed without apostrophe or umlaut."""
    found: list[Phrase] = []
    if split := _BEFORE_AN_APOSTROPHE.fullmatch(word):
        found.append(split.groups())
    for umlaut in _SPELLED_OUT_UMLAUT.finditer(word):  # Each alone, then all of them.
        found.append((word[: umlaut.start()] + word[umlaut.end() :],))
    found.append((_SPELLED_OUT_UMLAUT.sub("", word),))
    return [guess for guess in dict.fromkeys(found) if guess != (word,)]


# Words that people type around what they remember, and that say nothing of the message.

_ENGLISH_FILLERS = """
    a about an and any anything are as at be by can concerning could did do does e email emails for
    from had has have he her his how i in into is it its mail me message messages my of on one or
    our re regarding s said says sent she so some someone something t that the their them there they
    thing this those thread to was we were what when where which who why with wrote you your
"""
_FRENCH_FILLERS = """
    a au aux avec c ce ces cet cette chez concernant courriel d dans de des du elle en envoye est et
    il j je l la le les leur lui m ma mail me mel mes message mon n ne nos notre on ou par parlait
    parle pour propos qu que qui quoi recu s sa se ses son sujet sur truc un une vos votre y
"""
FILLERS = frozenset(f"{_ENGLISH_FILLERS} {_FRENCH_FILLERS}".split())
