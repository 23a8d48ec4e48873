"""Large stores of modern mail, made of real English, real French and real documents."""

import binascii
import html
import os
import random
import re
import shutil
import time
from contextlib import closing
from email.header import Header
from functools import cache

from mailspur.demo.store_writer import StoreWriter
from tests.benchmarks import corpus, documents, french
from tests.benchmarks.vocabulary import Vocabulary, readable

FRENCH = 1 / 3
_NEWSLETTERS, _THREADS, _PARTIALS = 0.08, 0.10, 0.15
_FRENCH_WITH_HTML, _FRENCH_IN_WINDOWS_1252 = 0.4, 0.3
_REAL_DOCUMENTS = 0.5  # Of attachments.
# Raise it when what is written changes, so that stores are written again.
_EDITION = "3"
_SUBJECT = re.compile(rb"(?im)^subject:.*\n(?:[ \t].*\n)*")
_CELL = (
    '<tr><td align="left" style="padding:12px 24px;font-family:Helvetica,Arial,sans-serif;'
    'font-size:15px;line-height:22px;color:#333333"><table role="presentation" width="100%" '
    'cellpadding="0" cellspacing="0"><tr><td style="border-top:1px solid #eeeeee">'
    '<a href="https://news.example/c/{token}" style="color:#0a66c2;text-decoration:none">'
    '<img src="https://news.example/i/{token}.png" width="552" alt=""></a>'
    '<p style="margin:0 0 12px 0">{text}</p></td></tr></table></td></tr>\n'
)


def store(size):
    """The folder of a Mac with `size` messages, written on first use."""
    folder = corpus.FOLDER / str(size)
    complete = folder / "complete"
    if not complete.exists() or complete.read_text() != _EDITION:
        print(f"Writing {size:,} messages…", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        with closing(_LinkingWriter(folder / "Library")) as writer:
            _fill(writer, size)
        complete.write_text(_EDITION)
    return folder


class _LinkingWriter(StoreWriter):
    """Copies of a document are hard links, which spares gigabytes."""

    def __init__(self, library):
        super().__init__(library)
        self._first_copies = {}

    def write_file(self, mail, folder, row, file="whole"):
        path = super().write_file(mail, folder, row, "hollow" if mail.files else "whole")
        for name, data in mail.files:
            copy = path.parents[1] / "Attachments" / str(row) / "2" / name
            copy.parent.mkdir(parents=True)
            if data in self._first_copies:
                os.link(self._first_copies[data], copy)
            else:
                copy.write_bytes(data)
                self._first_copies[data] = copy
        return path


def _fill(writer, size):
    chance = random.Random(size)
    boxes, weights = zip(*_mailboxes(writer))
    composer = _Composer(chance)
    start = int(time.time()) - corpus.YEARS
    for number in range(size):
        date = start + corpus.YEARS * number // size + chance.randrange(60)
        (box,) = chance.choices(boxes, weights)
        writer.add(composer.mail(date, number), box, read=chance.random() > 0.03)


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


class _Composer:
    def __init__(self, chance):
        self._chance = chance
        self._vocabulary = Vocabulary(chance)
        self._english = [source for source in corpus.ham() if source.subtype == "plain"]
        self._french = [
            _as_mail(sheet, chance.choice(self._english)) for sheet in french.documents()
        ]
        self._readable = cache(readable)

    def mail(self, date, number):
        chance = self._chance
        is_french = chance.random() < FRENCH
        plain = self._french if is_french else self._english
        kind = chance.random()
        if kind < _NEWSLETTERS:
            source = self._newsletter(plain, number)
        elif kind < _NEWSLETTERS + _THREADS:
            source = self._thread(plain)
        else:
            source = self._message(chance.choice(plain if is_french else corpus.ham()))
        file = self._attachment(plain, number) if kind > 1 - _PARTIALS else None
        part = self._french_part(source) if is_french else None
        return corpus.to_mail(source, date, number, part=part, file=file)

    def _attachment(self, plain, number):
        """The real documents are few and recur, whereas most of a mailbox's files come once."""
        if self._chance.random() < _REAL_DOCUMENTS:
            return documents.draw(self._chance)
        return f"notes-{number}.txt", f"{self._chance.choice(plain).body}\n{number}".encode()

    def _message(self, source):
        text = self._readable(source.body, source.subtype)
        added = self._vocabulary.words_to_add(source.subject, text)
        return source._replace(body=f"{source.body}\n{added}\n")

    def _thread(self, plain):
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


def _as_mail(sheet, carrier):
    """French text under the people and headers of a real message."""
    subject = Header(sheet.subject, "utf-8", header_name="Subject").encode()
    headers = _SUBJECT.sub(b"", carrier.headers) + f"Subject: {subject}\n".encode()
    return carrier._replace(headers=headers, subject=sheet.subject, body=sheet.body)


def _quoted_printable(text, subtype, charset):
    encoded = binascii.b2a_qp(text.encode(charset, errors="replace")).decode()
    return (
        f"Content-Type: text/{subtype}; charset={charset}\n"
        f"Content-Transfer-Encoding: quoted-printable\n\n{encoded}"
    )
