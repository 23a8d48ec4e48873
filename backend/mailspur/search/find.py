"""Searching, with all that the user should know beside the results."""

from __future__ import annotations

from collections.abc import Callable

from mailspur.errors import DamagedIndexError, MailspurError, NoAccessError, NoIndexError
from mailspur.index.migrations import UpgradeWaitsError
from mailspur.index.reader import Index
from mailspur.query.parser import Parsed, parse
from mailspur.search import completion, engine
from mailspur.search.answer import Answer
from mailspur.search.engine import Page
from mailspur.search.files import search_files
from mailspur.search.hits import FileHit, Hit
from mailspur.sync import background
from mailspur.sync.freshness import Freshness, catch_up
from mailspur.system import places

_HELP = "?"
_FIRST_ANSWER_SECONDS = 1  # Launchers give up on the resident process after two.


def find_messages(
    query: str,
    *,
    offset: int = 0,
    limit: int,
    sort: str = "best",
    account: str = "",
    live: bool = False,
    first: bool = False,
    finished: bool = False,
    fold_threads: bool = False,
    count: bool = True,
) -> Answer[Hit]:
    """With `fold_threads`, each conversation takes one row."""
    best_first = {"best": True, "date": False}[sort]

    def run(index: Index, parsed: Parsed) -> Answer:
        page = Page(offset, limit, is_counted=count)
        return engine.search(index, parsed, page, best_first=best_first, by_thread=fold_threads)

    return _answer(query, run, account=account, live=live, first=first, finished=finished)


def find_thread(
    id: str, query: str = "", *, offset: int = 0, limit: int, account: str = "", live: bool = False
) -> Answer[Hit]:
    def run(index: Index, parsed: Parsed) -> Answer:
        return engine.search_thread(index, parsed, Page(offset, limit), id)

    return _answer(query, run, account=account, live=live)


def find_files(
    query: str,
    *,
    offset: int = 0,
    limit: int,
    account: str = "",
    live: bool = False,
    first: bool = False,
    finished: bool = False,
    count: bool = True,
) -> Answer[FileHit]:
    def run(index: Index, parsed: Parsed) -> Answer:
        return search_files(index, parsed, Page(offset, limit, is_counted=count))

    return _answer(query, run, account=account, live=live, first=first, finished=finished)


def freshness() -> Freshness:
    with Index() as index:
        return Freshness(index, refresh=False)


def _answer(
    query: str,
    run: Callable[[Index, Parsed], Answer],
    *,
    account: str,
    live: bool,
    first: bool = False,
    finished: bool = False,
) -> Answer:
    """Answer a query with `run`, within the `account` of that exact name if one is given.

    A `live` search, as launchers make, also completes what is being typed and starts a sync if one
    is due. To it, a missing index is a build about to start, not an error. The `first` since a
    launcher was opened waits for a short sync. A query that nobody is typing is `finished`, as is
    that of any search that is not live.
    """
    if query.strip() == _HELP:
        return Answer(completions=completion.syntax_help())
    parsed = parse(query, account, finished=finished or not live)
    try:
        if first:
            catch_up(_FIRST_ANSWER_SECONDS)
        with Index() as index:
            answer = run(index, parsed)
            answer.accounts = sorted({mailbox.account for mailbox in index.mailboxes.values()})
            if live:
                answer.completions = completion.complete(index, parsed)
                answer.completions_first = _awaits_value(parsed)
            standing = Freshness(index, refresh=live)
    except DamagedIndexError as error:
        obstacle = Freshness(None, refresh=True).problem
        if not obstacle:
            raise
        message = f"The index is damaged and cannot be rebuilt. {obstacle.message}"
        raise MailspurError(obstacle.code, message, obstacle.hint) from error
    except NoAccessError:
        if live and places.has_index():
            background.request_upkeep()  # Old drafts and opened copies must go all the same.
        raise
    except UpgradeWaitsError as error:
        if not live:
            raise
        return Answer(notices=[error], syncing=True)
    except NoIndexError:
        if not live:
            raise
        answer, standing = Answer(), Freshness(None, refresh=True)
    answer.notices = standing.notices() + answer.notices
    answer.coverage = standing.coverage()
    answer.syncing = standing.syncing
    return answer


def _awaits_value(parsed: Parsed) -> bool:
    """Whether the query ends with an operator and nothing after it."""
    if not parsed.terms:
        return False
    last = parsed.terms[-1]
    return last.typing and last.operator is not None and not last.value
