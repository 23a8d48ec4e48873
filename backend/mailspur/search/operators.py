"""The query language, declared once. The parser, completion, help and the docs all follow this table."""

from __future__ import annotations

ROLES = ("inbox", "sent", "drafts", "archive", "trash", "junk")


class Operator:
    """`kind` says how its value is read: as words or a person in `columns`, one of `choices`, and so on."""

    def __init__(self, example: str, meaning: str, kind: str, *, columns: str = "", choices: str = "") -> None:
        self.name = example.partition(":")[0]
        self.example = example
        self.meaning = meaning
        self.kind = kind
        self.columns = columns
        self.choices = choices.split()


OPERATORS = {
    operator.name: operator
    for operator in (
        Operator("from:dupont", "Sent by a name, address, domain or me", "person", columns="sender"),
        Operator("to:me", "Sent to a name, address, domain or me", "person", columns="direct"),
        Operator("cc:martin", "Copied to", "person", columns="copied"),
        Operator("bcc:martin", "Blind-copied to, in mail you sent", "person", columns="blind"),
        Operator("with:dupont", "From, to or copied to", "person", columns="sender direct copied blind"),
        Operator("subject:devis", "In the subject", "words", columns="subject"),
        Operator("body:toiture", "In the text of the message", "words", columns="body"),
        Operator("filename:pdf", "In an attachment’s name", "words", columns="filenames"),
        Operator(
            "has:attachment", "Has an attachment, pdf or spreadsheet", "has", choices="attachment pdf spreadsheet"
        ),
        Operator("is:unread", "Is unread, read or flagged", "is", choices="unread read flagged"),
        Operator("in:inbox", f"In {', '.join(ROLES)}, anywhere, or a mailbox by name", "mailbox"),
        Operator("account:work", "In an account", "account"),
        Operator("larger:5M", "Larger than, in bytes, K, M or G", "size"),
        Operator("smaller:100K", "Smaller than", "size"),
        Operator("date:2023-04", "During a year, month or day", "date"),
        Operator("after:2023-04-11", "From the start of that year, month or day", "date"),
        Operator("before:2024", "Until the start of that year, month or day", "date"),
        Operator("newer_than:2w", "In the last so many days, weeks, months or years: d, w, m, y", "age"),
        Operator("older_than:1y", "Before the last so many d, w, m or y", "age"),
    )
}

SYNTAX = {
    '"gros oeuvre"': "These words, in this order",
    "-newsletter": "Without a word, phrase, operator or group",
    "devis OR quote": "Either; binds tighter than a space",
    "subject:(devis lot)": "Brackets group words",
}
