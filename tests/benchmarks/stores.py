"""Large stores: one of modern mail, made of real English, French and documents, and a plain one."""

import binascii
import html
import os
import random
import re
import shutil
import time
from contextlib import closing
from dataclasses import dataclass
from email.header import Header
from functools import cache, lru_cache

from mailspur.demo.store_writer import StoreWriter
from tests.benchmarks import corpus, documents, french
from tests.benchmarks.vocabulary import Vocabulary, readable
from tests.support.store import Store

FRENCH = 1 / 3
_NEWSLETTERS, _LONG_QUOTATIONS = 0.08, 0.10
# As in a real mailbox of 54,000 messages, which has 47,500 attachments.
_WITH_FILES, _FILE_COUNTS = 0.4, (1, 1, 1, 1, 1, 2, 2, 3, 4, 6)
# Half of all threads are one message, and about one in a thousand has hundreds.
_THREAD_TAIL, _LONGEST_THREAD, _OPEN_THREADS = 1.1, 600, 12
_QUOTED_LINES = 8
_FRENCH_WITH_HTML, _FRENCH_IN_WINDOWS_1252 = 0.4, 0.3
# Raise it when what is written changes, so that stores are written again.
_EDITION = "4"
_SUBJECT = re.compile(rb"(?im)^subject:.*\n(?:[ \t].*\n)*")
_CELL = (
    '<tr><td align="left" style="padding:12px 24px;font-family:Helvetica,Arial,sans-serif;'
    'font-size:15px;line-height:22px;color:#333333"><table role="presentation" width="100%" '
    'cellpadding="0" cellspacing="0"><tr><td style="border-top:1px solid #eeeeee">'
    '<a href="https://news.example/c/{token}" style="color:#0a66c2;text-decoration:none">'
    '<img src="https://news.example/i/{token}.png" width="552" alt=""></a>'
    '<p style="margin:0 0 12px 0">{text}</p></td></tr></table></td></tr>\n'
)


def store(size, *, is_plain=False):
    """The folder of a Mac with `size` messages, written on first use."""
    folder = corpus.FOLDER / (f"plain/{size}" if is_plain else str(size))
    complete = folder / "complete"
    if not complete.exists() or complete.read_text() != _EDITION:
        print(f"Writing {size:,} messages…", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        with closing(_LinkingWriter(folder / "Library")) as writer:
            _fill(writer, size, is_plain)
        complete.write_text(_EDITION)
    return folder


def write_documents(folder):
    """Empty files for `draft` to find, named after real subjects."""
    for number, source in enumerate([*corpus.ham(), *french.documents()]):
        name = " ".join(re.findall(r"\w+", source.subject))[:60]
        path = folder / f"Documents/{number // 1000}/{number // 50}/{name} {number}.pdf"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()


class LargeStore(Store):
    def files(self, row, box=None):
        """Without searching the whole store."""
        query = "SELECT mailbox FROM messages WHERE ROWID = ?"
        box = box or self.box(*self.db.execute(query, (row,)).fetchone())
        shelf = box.data.joinpath(*str(row // 1000 or "")[::-1])
        names = (f"Messages/{row}.emlx", f"Messages/{row}.partial.emlx", f"Attachments/{row}")
        return [shelf / name for name in names if (shelf / name).exists()]


class _LinkingWriter(StoreWriter):
    """Copies of a document are hard links, which spares gigabytes."""

    def __init__(self, library):
        super().__init__(library)
        self._first_copies = {}

    def write_file(self, mail, folder, row, file="whole"):
        path = super().write_file(mail, folder, row, "hollow" if mail.files else "whole")
        for part, (name, data) in enumerate(mail.files, start=2):
            copy = path.parents[1] / "Attachments" / str(row) / str(part) / name
            copy.parent.mkdir(parents=True)
            if data in self._first_copies:
                os.link(self._first_copies[data], copy)
            else:
                copy.write_bytes(data)
                if documents.is_real(name):
                    self._first_copies[data] = copy
        return path


def _fill(writer, size, is_plain):
    chance = random.Random(size)
    boxes, weights = zip(*_mailboxes(writer))
    compose = _repeated if is_plain else Composer(chance).mail
    start = int(time.time()) - corpus.YEARS
    for number in range(size):
        date = start + corpus.YEARS * number // size + chance.randrange(60)
        (box,) = chance.choices(boxes, weights)
        writer.add(compose(date, number), box, read=chance.random() > 0.03)


def _mailboxes(writer):
    """Each with its percentage of the mail."""
    work = writer.add_account("Work", "me@work.example")
    gmail = writer.add_account("Gmail", "me@gmail.example")
    exchange = writer.add_account("Exchange", "me@exchange.example", "ews")
    home = writer.add_account("Home", "me@home.example")
    all_mail = writer.add_mailbox(gmail, "[Gmail]/All Mail", "all")
    for account, share in ((work, 15), (exchange, 10), (home, 5)):
        yield writer.add_mailbox(account, "INBOX"), share
        yield writer.add_mailbox(account, "Archive"), share
    yield all_mail, 18
    yield writer.add_mailbox(gmail, "INBOX", backing=all_mail), 12
    yield writer.add_mailbox(work, "Sent"), 8
    yield writer.add_mailbox(work, "Trash"), 2


def _repeated(date, number):
    """The real messages over and over, each time in their own threads."""
    place = number % len(corpus.ham())
    references = _references_from(number - place)[place]
    return corpus.to_mail(corpus.ham()[place], date, number, references=references)


@lru_cache(maxsize=1)
def _references_from(first):
    return corpus.references_among(corpus.ham(), first=first)


@dataclass
class _Thread:
    is_french: bool
    subject: str
    root: int
    latest: int
    latest_text: str
    replies_to_come: int


class Composer:
    def __init__(self, chance):
        self._chance = chance
        self._vocabulary = Vocabulary(chance)
        self._english = [source for source in corpus.ham() if source.subtype == "plain"]
        self._french = [
            _with_subject(chance.choice(self._english), sheet.subject)._replace(body=sheet.body)
            for sheet in french.documents()
        ]
        self._readable = cache(readable)
        self._threads = []  # Those that are still going on.

    def mail(self, date, number):
        chance = self._chance
        kind = chance.random()
        is_reply = kind > _NEWSLETTERS and chance.random() < len(self._threads) / _OPEN_THREADS
        thread = chance.choice(self._threads) if is_reply else None
        is_french = thread.is_french if thread else chance.random() < FRENCH
        plain = self._french if is_french else self._english
        if kind < _NEWSLETTERS:
            source = self._newsletter(plain, number)
        elif kind < _NEWSLETTERS + _LONG_QUOTATIONS:
            source = self._with_long_quotations(plain)
        else:
            source = self._message(chance.choice(plain if is_french or thread else corpus.ham()))

        references = []
        if thread:
            references = list(map(corpus.message_id, dict.fromkeys([thread.root, thread.latest])))
            source = self._reply(source, thread, number)
        elif source.subtype == "plain":
            self._start_thread(source, is_french, number)
        count = chance.choice(_FILE_COUNTS) if chance.random() < _WITH_FILES else 0
        files = [documents.attachment(chance, plain, f"{number}-{n}") for n in range(count)]
        part = self._french_part(source) if is_french else None
        return corpus.to_mail(source, date, number, part=part, files=files, references=references)

    def _start_thread(self, source, is_french, number):
        length = min(int(self._chance.paretovariate(_THREAD_TAIL)), _LONGEST_THREAD)
        if length > 1:
            thread = _Thread(is_french, source.subject, number, number, source.body, length - 1)
            self._threads.append(thread)

    def _reply(self, source, thread, number):
        quoted = [f"> {line}" for line in thread.latest_text.splitlines()[:_QUOTED_LINES]]
        thread.latest, thread.latest_text = number, source.body
        thread.replies_to_come -= 1
        if not thread.replies_to_come:
            self._threads.remove(thread)
        reply = _with_subject(source, f"Re: {thread.subject}")
        return reply._replace(body="\n".join([source.body, *quoted]))

    def _message(self, source):
        text = self._readable(source.body, source.subtype)
        added = self._vocabulary.words_to_add(source.subject, text)
        return source._replace(body=f"{source.body}\n{added}\n")

    def _with_long_quotations(self, plain):
        source, *quoted = self._chance.sample(plain, 5)
        texts = [source.subject, source.body, *(each.body for each in quoted)]
        lines = [source.body, self._vocabulary.words_to_add(*texts)]
        for depth, each in enumerate(quoted, start=1):
            lines += [f"{'>' * depth} {line}" for line in each.body.splitlines()]
        return source._replace(body="\n".join(lines))

    def _newsletter(self, plain, number):
        source = self._chance.choice(plain)
        texts = [each.body[:110] for each in self._chance.choices(plain, k=95)]
        added = self._vocabulary.words_to_add(source.subject, *texts)
        cells = "".join(
            _CELL.format(token=f"{number:x}{place}", text=html.escape(text))
            for place, text in enumerate(texts)
        )
        return source._replace(body=f"<table>{cells}</table>{added}", subtype="html", bulk=True)

    def _french_part(self, source):
        charset = "utf-8"
        if self._chance.random() < _FRENCH_IN_WINDOWS_1252:
            charset = "windows-1252"
        text = _quoted_printable(source.body, source.subtype, charset)
        if source.subtype == "html" or self._chance.random() > _FRENCH_WITH_HTML:
            return text
        lines = html.escape(source.body).splitlines()
        page = "".join(f'<div dir="ltr">{line or "<br>"}</div>\n' for line in lines)
        return (
            f'Content-Type: multipart/alternative; boundary="=text="\n\n--=text=\n{text}\n'
            f"--=text=\n{_quoted_printable(page, 'html', charset)}\n--=text=--\n"
        )


def _with_subject(source, subject):
    encoded = Header(subject, "utf-8", header_name="Subject").encode()
    headers = _SUBJECT.sub(b"", source.headers) + f"Subject: {encoded}\n".encode()
    return source._replace(headers=headers, subject=subject)


def _quoted_printable(text, subtype, charset):
    encoded = binascii.b2a_qp(text.encode(charset, errors="replace")).decode()
    return (
        f"Content-Type: text/{subtype}; charset={charset}\n"
        f"Content-Transfer-Encoding: quoted-printable\n\n{encoded}"
    )
