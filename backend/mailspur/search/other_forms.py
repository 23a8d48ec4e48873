"""The other ways in which the index holds what was typed.

Only those that some message has are kept, so that each later query stays small.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice

from mailspur.index import contacts, fulltext
from mailspur.index.fulltext import MESSAGES
from mailspur.index.matching import QueryPlan, Scope
from mailspur.index.reader import Index, remembered
from mailspur.query import spellings, verbs, word_forms
from mailspur.query.tree import Group, Logic, Match, Node, Phrase, Substitute
from mailspur.query.verbs import Language
from mailspur.search import equivalents
from mailspur.search.hits import FileHit, Hit
from mailspur.text.folding import words
from mailspur.text.terms import hidden_term

# B1-12 and B11-2 are the same once run together.
_NUMBERS_APART = re.compile("[0-9] [0-9]")
_ARTICLES = ("le", "la", "l", "les", "un", "une", "des")
_SAMPLE = 20  # Messages, to tell a word's language.
_FAIR_SHARE = 0.25
# French comes first, since French mail often has some English below it.
_SMALL_WORDS = {
    Language.FRENCH: ("les", "des", "une", "vous", "votre"),
    Language.ENGLISH: ("the", "and", "you", "your", "we"),
}


@remembered
def of_words(index: Index, phrase: Phrase) -> list[Phrase]:
    """In the other number and gender, run together or broken, and with other leading zeros."""
    forms = [*word_forms.in_either_number(phrase), *spellings.reference_spellings(phrase)]
    if len(phrase) == 1:
        forms += _other_genders(index, phrase[0])
    elif all(map(str.isalpha, phrase)):
        forms += word_forms.in_either_number(("".join(phrase),))
    if not _NUMBERS_APART.search(" ".join(phrase)):
        forms += [(hidden_term(form[0]),) for form in forms if len(form) == 1]
    return _held(index, [form for form in forms if form != phrase])


def _other_genders(index: Index, word: str) -> list[Phrase]:
    """In French alone: an English "local" is no "locale"."""
    forms = fulltext.known_words(index, frozenset(word_forms.other_genders(word)))
    if forms and _may_be_in(index, word, forms, Language.FRENCH):
        return [(form,) for form in sorted(forms)]
    return []


@remembered
def of_name(index: Index, typed: str) -> list[Phrase]:
    """Only the names of correspondents are respelled, or "oeuvre" would find "ouvre"."""
    phrase = tuple(words(typed))
    as_typed = spellings.name_spellings(typed)
    guesses = spellings.name_guesses(phrase[0]) if len(phrase) == 1 else []
    if not guesses and len(as_typed) == 1:
        return []
    forms: set[Phrase] = set()
    for spelling in _held(index, [*as_typed, *guesses]):
        if spelling == phrase and len(as_typed) == 1:
            continue
        for name in contacts.names_holding(index, spelling):
            for part in map(spellings.name_spellings, spellings.name_parts(name)):
                if part & as_typed:
                    forms |= part | as_typed
    return _held(index, sorted(forms - {phrase}))


@remembered
def as_one_word(index: Index, first: str, second: str) -> list[Phrase]:
    """Of two words typed apart, such as `web site`. But `mais on` is no house."""
    if not word_forms.FILLERS.isdisjoint([first, second]) or (first + second).isdigit():
        return []
    return _held(index, word_forms.in_either_number((first + second,)))


@remembered
def relatives(index: Index, word: str, is_half_typed: bool) -> list[Substitute]:
    """The conjugations and the noun of its verb, in its own language."""
    found: set[str] = set()
    for language in Language:
        possible = verbs.possible_forms(word, language) - set(word_forms.other_numbers(word))
        if is_half_typed:  # It finds these as it is.
            possible = {form for form in possible if not form.startswith(word)}
        held = fulltext.known_words(index, frozenset(possible - found))
        kin = {form for form in held if verbs.share_a_stem(word, form, language)}
        if kin and _may_be_in(index, word, kin, language):
            if language is Language.FRENCH and _is_a_noun(index, word):
                kin = {form for form in kin if not _is_a_noun(index, form)}
            found |= kin
    return [Substitute((form,)) for form in sorted(found)]


def _is_a_noun(index: Index, word: str) -> bool:
    """Two nouns of one French verb are two things, such as "terrasse" and "terrassement"."""
    if word.endswith(("e", "es")):
        after_an_article = Group(Logic.OR, [Match("", [each, word]) for each in _ARTICLES])
        return bool(fulltext.frequency(index, MESSAGES, after_an_article, up_to=1))
    return word.endswith(verbs.FRENCH_NOUN_ENDINGS)


@remembered
def equivalents_of(index: Index, table: equivalents.Table, phrase: Phrase) -> list[Substitute]:
    listed = table.of(phrase)
    held = _held(index, [each.phrase for each in listed])
    return [each for each in listed if each.phrase in held]


def name_equivalents(
    plan: QueryPlan, sought: list[Match], hits: Mapping[int, Hit | FileHit]
) -> None:
    """Tell each hit, given by its key, which equivalents it has in place of the words sought."""
    holding = partial(fulltext.holding, plan.index, plan.corpus)
    for match in sought:
        listed = [each for each in match.substitutes if each.label]
        if not listed:
            continue
        verb_forms = tuple(each for each in match.substitutes if not each.label)
        unexplained = hits.keys() - holding(replace(match, substitutes=verb_forms), hits)
        for phrase, label in listed:
            for key in holding(Match("", list(phrase), match.columns), unexplained):
                unexplained.remove(key)
                if label not in hits[key].found_as:
                    hits[key].found_as.append(label)


def _may_be_in(index: Index, word: str, forms: Iterable[str], language: Language) -> bool:
    """Whether the word may be in this language, going by the mail that has it or its `forms`."""
    if languages := _languages_of(index, word) or _languages_of(index, *sorted(forms)):
        return language in languages
    # With no evidence, English needs an English ending: any word could be a bare English verb.
    return language is Language.FRENCH or word.endswith(("ed", "ing", "ion"))


@remembered
def _languages_of(index: Index, *words: str) -> set[Language]:
    """Those of a fair share of the latest messages that have any of them."""
    latest = set(islice(QueryPlan(index, MESSAGES, _any_word(words), Scope.ALL).walk(), _SAMPLE))
    counts = {}
    for language, small_words in _SMALL_WORDS.items():
        both = Group(Logic.AND, [_any_word(words), _any_word(small_words)])
        written_in_it = fulltext.holding(index, MESSAGES, both, latest)
        counts[language] = len(written_in_it)
        latest -= written_in_it
    least = max(1, max(counts.values()) * _FAIR_SHARE)
    return {language for language, count in counts.items() if count >= least}


def _any_word(words: Iterable[str]) -> Node:
    return Group(Logic.OR, [Match("", [word]) for word in words])


def _held(index: Index, phrases: Iterable[Phrase]) -> list[Phrase]:
    phrases = list(dict.fromkeys(filter(None, phrases)))
    if not phrases:
        return []
    known = fulltext.known_words(index, frozenset(word for phrase in phrases for word in phrase))
    return [
        phrase
        for phrase in phrases
        if known.issuperset(phrase)
        if len(phrase) == 1 or fulltext.has_phrase(index, *phrase)
    ]
