"""Searching, with all that the user should know beside the results."""

from __future__ import annotations

from mailspur.errors import MailspurError
from mailspur.index.freshness import Freshness
from mailspur.index.reader import Index
from mailspur.search import engine
from mailspur.search.answer import Answer
from mailspur.search.operators import OPERATORS
from mailspur.search.parser import Parsed, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mailspur.index.records import Message

HELP = "?"


def _answer(query: str, run: Callable[[Index, Parsed], Answer], *, live: bool) -> Answer:
    """Answer a query with `run`.

    A `live` search, as launchers make, also completes what is being typed and starts a sync if one is
    due. To it, a missing index is a build about to start, not an error.
    """
    if query.strip() == HELP:
        from mailspur.search.completion import syntax_help

        answer = Answer()
        answer.completions = syntax_help()
        return answer
    parsed = Parsed(query)
    try:
        with Index() as index:
            state = index.state
            answer = run(index, parsed)
            answer.accounts = sorted({mailbox.account for mailbox in index.mailboxes.values()})
            if live and _can_complete(parsed):
                from mailspur.search.completion import complete

                answer.completions = complete(index, parsed)
                answer.completions_first = not parsed.terms[-1].value
    except MailspurError as error:
        if error.code == "damaged_index" and (obstacle := Freshness({}, refresh=False).problem):
            message = f"The index is damaged and cannot be rebuilt. {obstacle.message}"
            raise MailspurError(obstacle.code, message, obstacle.hint) from error
        if not live or error.code != "no_index":
            raise
        state, answer = {}, Answer()
    standing = Freshness(state, refresh=live)
    answer.notices[:0] = standing.notices()
    answer.coverage = standing.coverage()
    answer.syncing = standing.syncing
    return answer


def find_messages(
    query: str, *, offset: int = 0, limit: int, sort: str = "best", live: bool = False, fold_threads: bool = False
) -> Answer:
    """With `fold_threads`, the history with a person (a query of `with:` alone) has one row a conversation."""

    def run(index: Index, parsed: Parsed) -> Answer:
        by_thread = fold_threads and {term.operator for term in parsed.terms} == {OPERATORS["with"]}
        return engine.search(index, parsed, offset=offset, limit=limit, best_first=sort == "best", by_thread=by_thread)

    return _answer(query, run, live=live)


def find_thread(id: str, query: str = "", *, offset: int = 0, limit: int, live: bool = False) -> Answer:
    return _answer(
        query, lambda index, parsed: engine.search_thread(index, parsed, id, offset=offset, limit=limit), live=live
    )


def find_message(id: str) -> Message:
    with Index() as index:
        return index.message(id)


def find_files(query: str, *, offset: int = 0, limit: int, live: bool = False) -> Answer:
    from mailspur.search.files import search_files

    return _answer(query, lambda index, parsed: search_files(index, parsed, offset=offset, limit=limit), live=live)


def in_account(account: str, query: str, search: Callable[[str], Answer]) -> Answer:
    """Search one account, if one is named, without that showing in the queries proposed."""
    if not account or query.strip() == HELP:
        return search(query)
    scope = f"account:{quoted(account)} "
    answer = search(scope + query)
    for proposal in answer.completions + answer.suggestions:
        proposal.query, proposal.title = (text.replace(scope, "", 1) for text in (proposal.query, proposal.title))
    return answer


def freshness() -> Freshness:
    with Index() as index:
        return Freshness(index.state, refresh=False)


def _can_complete(parsed: Parsed) -> bool:
    """Asked first, to spare most keystrokes the import."""
    if not parsed.terms or not (term := parsed.terms[-1]).typing:
        return False
    if term.operator:
        return True
    return len(term.value) > 1 and not term.quoted and any(n.startswith(term.value.lower()) for n in OPERATORS)
