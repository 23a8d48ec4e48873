"""What French and English say of a word: its other number and gender, and whether it is filler.

Words are folded. Endings propose forms, some of which are no words at all: the index decides.
"""

from __future__ import annotations

import re
from itertools import permutations, product

from mailspur.query.tree import Phrase

# Singular and plural.

_SHORTEST_SINGULAR = 3
_LONGEST_COMPOUND = 3  # Words, as in "arc-en-ciel".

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
FALSE_PLURALS = set(_NOT_PLURALS.split())
# Pairs that the endings would join, and that are different words.
_FALSE_PAIRS = {("bal", "baux"), ("basis", "bases")}
_LATIN_WORD = re.compile(r"[a-z]+")


def in_either_number(phrase: Phrase) -> list[Phrase]:
    """A word or a compound as it is, and then with any of its words in the other number."""
    if len(phrase) > _LONGEST_COMPOUND:
        return [phrase]
    return list(product(*([word, *other_numbers(word)] for word in phrase)))


def other_numbers(word: str) -> list[str]:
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
    return plural not in FALSE_PLURALS and (singular, plural) not in _FALSE_PAIRS


# Masculine and feminine, in French.

_SHORTEST_MASCULINE = 4
_GENDER_ENDINGS = """
    e/ee i/ie u/ue al/ale el/elle eil/eille if/ive eux/euse eur/euse eur/eure teur/trice er/ere
    en/enne on/onne et/ete et/ette ant/ante ent/ente int/inte ert/erte ct/cte it/ite is/ise
    us/use os/ose ais/aise ois/oise ain/aine ein/eine in/ine and/ande ond/onde aud/aude
"""
_IRREGULAR_GENDERS = """
    blanc/blanche neuf/neuve nouveau/nouvelle public/publique long/longue gros/grosse
    lourd/lourde court/courte fort/forte haut/haute froid/froide seul/seule noir/noire
"""
# Each is another word, or another person, than the masculine that its ending gives.
_NO_GENDER = """
    entree musee armee duree annee journee partie mairie serie statue revue avenue issue
    suite site unite remise reprise marine machine cuisine usine pointe plainte chaine
    carte compagnie portee montee chaussee tranchee cheminee levee fusee volee
    adrienne aimee alberte alexandrine andree antonine armande augustine celestine clemente
    daniele danielle denise desiree edmee emilienne emmanuelle eugenie fabienne fernande
    francoise gabrielle germaine gilberte honoree josee josephine julienne justine
    laurente leonne louise lucienne marcelle marie martiale martine michele michelle noelle
    pascale raphaelle raymonde renee roberte rolande romaine sebastienne simonne sylvaine valentine
"""
_GENDER_PAIRS = [pair.split("/") for pair in (_GENDER_ENDINGS + _IRREGULAR_GENDERS).split()]
_GENDER_CHANGES = [change for pair in _GENDER_PAIRS for change in permutations(pair)]
_INVARIABLE = FALSE_PLURALS | set(_NO_GENDER.split())


def other_genders(word: str) -> list[str]:
    """In both numbers."""
    found = []
    for singular in [word, *(other for other in other_numbers(word) if len(other) < len(word))]:
        for ending, other_ending in _GENDER_CHANGES:
            if singular.endswith(ending):
                other = singular.removesuffix(ending) + other_ending
                is_long = min(len(singular), len(other)) >= _SHORTEST_MASCULINE
                if is_long and _INVARIABLE.isdisjoint([singular, other]):
                    found += [other, other.removesuffix("s") + "s"]
    return sorted(set(found) - {word})


# What an apostrophe joins to a word.

_ELIDED = re.compile(
    r"^(?:[cdjlmnst]|(?:jus|lors|puis)?qu)['’ʼ](?=\w)|(?<=\w)['’ʼ]s$", re.IGNORECASE
)


def without_elision(typed: str) -> str:
    """The "acompte" of "d'acompte", or the "John" of "John's"."""
    return _ELIDED.sub("", typed)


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
