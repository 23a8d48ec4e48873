"""One search of the index, from the text of a query to a page of messages."""

from __future__ import annotations

from mailspur.errors import Notice
from mailspur.index.reader import Index, file_keys, listed
from mailspur.search import ranking
from mailspur.search.answer import Answer, Proposal
from mailspur.search.compiler import MESSAGES, Corpus, Plan, expression
from mailspur.search.meaning import Meaning
from mailspur.search.parser import Parsed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def search(index: Index, parsed: Parsed, *, offset: int, limit: int, best_first: bool, by_thread: bool) -> Answer:
    meaning = Meaning(parsed, index)
    plan = Plan(meaning, index)
    matches, thread_sizes = plan.walk(), dict[int, int]()
    if by_thread:
        from mailspur.search.threads import first_of_each

        matches = first_of_each(index, matches, thread_sizes)
    # Top hits are chosen among the same candidates on every page, so that no page repeats another.
    newest = take(matches, max(offset + limit, ranking.RECENT_CANDIDATES) + 1)
    top = ranking.top_hits(index, plan, meaning.sought, newest) if best_first else []
    ordered = top + [seq for seq in newest if seq not in top]

    answer = begin_answer(index, parsed, meaning, plan, MESSAGES, found=bool(ordered))
    answer.messages = index.messages(ordered[offset : offset + limit])
    answer.more = len(ordered) > offset + limit
    for message in answer.messages:
        message.top_hit = message.seq in top
        message.thread_size = thread_sizes.get(message.seq, 1)
    _name_matched_files(index, answer)
    return answer


def search_thread(index: Index, parsed: Parsed, id: str, *, offset: int, limit: int) -> Answer:
    """The messages of one conversation that match, oldest first, wherever they are."""
    from mailspur.search.threads import thread_of

    meaning = Meaning(parsed, index)
    meaning.includes_discarded = True
    plan = Plan(meaning, index)
    ordered = list(plan.walk(thread_of(index, index.message(id).seq)))[::-1]
    answer = begin_answer(index, parsed, meaning, plan, MESSAGES, found=bool(ordered))
    answer.messages = index.messages(ordered[offset : offset + limit])
    answer.more = len(ordered) > offset + limit
    return answer


def _name_matched_files(index: Index, answer: Answer) -> None:
    """For each message, the attachment that has the most of the words sought."""
    keys = [key for message in answer.messages for key in file_keys(message)]
    terms = [match for match in answer.sought if match.columns in ("", "filenames") and match.is_telling]
    if not keys or not terms:
        return
    counts = dict.fromkeys(keys, 0)
    among = f"rowid BETWEEN {min(keys)} AND {max(keys)} AND +rowid IN ({listed(keys)})"
    for match in terms:
        in_file = f"{{documents filenames}}:({expression(match)})"
        for key in index.column(f"SELECT rowid FROM file_text WHERE file_text MATCH ? AND {among}", (in_file,)):
            counts[key] += 1
    for message in answer.messages:
        found = [counts[key] for key in file_keys(message)]
        if any(found):
            message.matched_file = message.filenames[found.index(max(found))]


def take(keys: Iterator[int], count: int) -> list[int]:
    return [key for _, key in zip(range(count), keys)]


def begin_answer(index: Index, parsed: Parsed, meaning: Meaning, plan: Plan, corpus: Corpus, *, found: bool) -> Answer:
    """An answer that says how the query was read and, if nothing was found, why that may be."""
    answer = Answer()
    answer.explanation, answer.dates, answer.sought = meaning.explanation(), meaning.dates, meaning.sought
    if found:
        return answer
    if not meaning.includes_discarded and take(plan.walk(scope="m.discarded"), 1):
        message = "The only matches are in Trash or Junk."
        answer.notices.append(Notice("only_discarded", message, "Add in:anywhere to see them."))
        answer.suggestions.append(Proposal("anywhere", f"in:anywhere {parsed.text}", message, "Search there too"))
        return answer

    from mailspur.search.spelling import suggest

    answer.suggestions = suggest(index, parsed, corpus)
    total = index.state.get("messages", 0)
    hint = f"Searched {total:,} messages for {answer.explanation}."
    if index.rows("SELECT 1 FROM attachments WHERE state = 'waiting' LIMIT 1"):
        hint = f"Some attachments have not been read yet. {hint}"
    if lacking := total - index.state.get("with_body", 0):
        hint = f"The text of {lacking:,} of {total:,} messages is not on this Mac or is unreadable. {hint}"
    answer.notices.append(Notice("no_match", "No match. Try fewer or other words.", hint))
    return answer
