"""Real French mail: the RGAA list, on web accessibility in public services, fetched on first use.

These are the list's public archives (https://groupes.renater.fr/sympa/arc/rgaa) from June 2022 to
June 2026, as ottchu/rgaa-archives keeps them on GitHub. No licence is stated, and the posts belong
to their authors. That copy has each post's author, date, subject and text, but no other header and
no attachment, and most quotations have lost their ">". The archives mask addresses, so a sender's
address is a stand-in made from the name. A Message-ID is a stand-in made from the post's place.

queries/french_mail.tsv holds a message's place in `messages()`, a style and a query. Its messages
are the first 246 places after `random.Random(2022).shuffle`, less five automatic replies and a bare
thank-you. The queries are model-labelled, from the sender, date, subject and first 850 characters,
without running a search. A change to which messages are kept, or to their order, makes those
numbers wrong.
"""

import json
import re
import zlib
from datetime import datetime
from functools import cache

from tests.benchmarks import archives

_REPOSITORY, _COMMIT = "ottchu/rgaa-archives", "5a6a91054ea56569e835cade5a26ba99fb8be744"
_LIST = "rgaa@groupes.renater.fr"
_PREFIXES = re.compile(r"(?:\s*(?:(?:re|tr|fwd?)\s*:|\[[^]]*\]))*", re.IGNORECASE)
_LONGEST_SILENCE = 90 * 86_400


@cache
def messages():
    """Oldest first, and with no references."""
    months = archives.files(_REPOSITORY, _COMMIT, "docs/data/months")
    posts = [_parse(post) for _, month in months for post in json.loads(month)]
    distinct = {}
    for post in sorted(posts, key=lambda post: (post.date, post.message_id)):
        distinct.setdefault((post.sender, post.subject, post.body), post)
    return list(distinct.values())


def threaded():
    """`messages()`, with references guessed: each cites the recent posts under its subject."""
    threads, result = {}, []
    for post in messages():
        topic = "".join(_PREFIXES.sub("", post.subject, count=1).casefold().split())
        thread = threads.setdefault(topic or post.message_id, [])
        if thread and post.date - thread[-1].date > _LONGEST_SILENCE:
            thread.clear()
        result.append(post._replace(references=tuple(earlier.message_id for earlier in thread)))
        thread.append(post)
    return result


def _parse(post):
    name = archives.readable(post["a"]).replace('"', "")
    return archives.ham(
        archives.readable(post["s"]),
        archives.person(
            "" if "@" in name else name, f"{zlib.crc32(name.encode()):08x}@masked.example"
        ),
        [_LIST],
        [],
        post["b"],
        message_id=f"{post['id']}@archive.example",
        date=int(datetime.fromisoformat(post["d"]).timestamp()),
    )
