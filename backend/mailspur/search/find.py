"""Where every search starts: typed text goes in, and an `Answer` comes out.

`_answer` parses the text, resolves it against the index, and has `message_search` or `file_search`
find the hits. It then adds completions, and how far the index is behind Mail.

A search is `live` when a launcher or an assistant asks: it completes a term being typed and starts
a sync if one is due, and to it a missing index is a build about to start. The `first` since a
launcher was opened waits for a short sync. A query that nobody is still typing is `finished`, so
half a filter is an error in it; that of a search that is not live always is. An `account` is an
exact name, chosen outside the text.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from mailspur.errors import DamagedIndexError, MailspurError, NoAccessError, NoIndexError
from mailspur.index.reader import Index
from mailspur.index.storage import UpgradeWaitsError
from mailspur.query.parser import parse
from mailspur.search import equivalents, proposals
from mailspur.search.answer import Answer, Found, Paging
from mailspur.search.file_search import search_files
from mailspur.search.hits import FileHit, Hit
from mailspur.search.message_search import search_messages, search_thread
from mailspur.search.resolve import ResolvedQuery, resolve
from mailspur.sync import background
from mailspur.sync.freshness import Freshness, catch_up
from mailspur.system import places

_HELP = "?"
FIRST_ANSWER_SECONDS = 1  # Launchers give up on the resident process after two.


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
    """`sort` is "best" or "date". With `fold_threads`, each conversation takes one row."""
    page = Paging(offset, limit, is_counted=count)
    search = partial(search_messages, page=page, by_date=sort == "date", fold_threads=fold_threads)
    return _answer(query, search, account=account, live=live, first=first, finished=finished)


def find_thread(
    id: str, query: str = "", *, offset: int = 0, limit: int, account: str = "", live: bool = False
) -> Answer[Hit]:
    search = partial(search_thread, page=Paging(offset, limit), id=id)
    return _answer(query, search, account=account, live=live)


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
    search = partial(search_files, page=Paging(offset, limit, is_counted=count))
    return _answer(query, search, account=account, live=live, first=first, finished=finished)


def _answer(
    typed: str,
    search: Callable[[Index, ResolvedQuery], Answer[Found]],
    *,
    account: str,
    live: bool,
    first: bool = False,
    finished: bool = False,
) -> Answer[Found]:
    if typed.strip() == _HELP:
        return Answer(completions=proposals.syntax_help())
    parsed = parse(typed, account, finished=finished or not live)
    try:
        if first:
            catch_up(FIRST_ANSWER_SECONDS)
        with Index() as index:
            query = resolve(parsed, index)
            answer = search(index, query)
            answer.explanation = query.explanation
            answer.dates = query.dates
            answer.sought = query.sought
            answer.mailboxes = query.mailboxes
            answer.accounts = sorted({mailbox.account for mailbox in index.mailboxes.values()})
            if live and not finished and (term := parsed.being_typed):
                answer.completions = proposals.completions(index, parsed, term)
                answer.completions_first = term.operator is not None and not term.value
            freshness = Freshness(index, refresh=live)
    except DamagedIndexError as error:
        obstacle = Freshness(None, refresh=True).problem
        if not obstacle:
            raise
        message = f"The index is damaged and cannot be rebuilt. {obstacle.message}"
        raise MailspurError(obstacle.code, message, obstacle.hint) from error
    except NoAccessError:
        if live and places.has_index():
            background.request_tidying()  # Old drafts and opened copies must go all the same.
        raise
    except UpgradeWaitsError as error:
        if not live:
            raise
        return Answer(notices=[error], syncing=True)
    except NoIndexError:
        if not live:
            raise
        answer, freshness = Answer(), Freshness(None, refresh=True)
    answer.notices = freshness.notices() + answer.notices + equivalents.table().problems
    answer.coverage = freshness.coverage()
    answer.syncing = freshness.syncing
    return answer
