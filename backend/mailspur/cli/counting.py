"""The commands that read no message: counts, mailboxes and people."""

from __future__ import annotations

import click

from mailspur.cli.output import Report, reporting
from mailspur.cli.searching import limit_option, query_argument
from mailspur.model import Person
from mailspur.people import Correspondent
from mailspur.search import counts
from mailspur.search.counts import By
from mailspur.text import display


@click.command()
@click.option("--by", type=click.Choice([by.value for by in By]), help="Count in groups too.")
@query_argument
@reporting
def count(query: tuple[str, ...], by: str | None) -> Report:
    """Count exactly the messages that a search finds."""
    return count_report(" ".join(query), By(by) if by else None)


def count_report(query: str, by: By | None) -> Report:
    listing = counts.count(query, by)
    lines = [
        f"{group.count:>7,}  {str(Person(group.name, group.key)) or 'Unknown'}"
        for group in listing.items
    ]
    lines.append(f"{listing.facts['total']:>7,}  in all")
    return Report(listing.to_json("groups"), lines, listing.notices)


@click.command()
@reporting
def mailboxes() -> Report:
    """List every mailbox, with its number of messages and of unread ones."""
    listing = counts.mailboxes()
    lines = [f"{each.messages:>8,}{each.unread:>8,}  {each.mailbox}" for each in listing.items]
    return Report(listing.to_json("mailboxes"), ["Messages  Unread", *lines], listing.notices)


@click.command()
@limit_option
@query_argument
@reporting
def people(query: tuple[str, ...], limit: int) -> Report:
    """Look people up by name or address. Each one's current address comes first."""
    listing = counts.look_up(" ".join(query), most=limit + 1)
    lines = [_describe(person) for person in listing.items[:limit]]
    if len(listing.items) > limit:
        lines.append("There are more: raise --limit.")
    data = listing.to_json("people", limit=limit)
    return Report(data, lines or ["Nobody in your mail has that name."], listing.notices)


def _describe(person: Correspondent) -> str:
    current, *others = person.addresses
    facts = [str(Person(person.name, current))]
    if others:
        facts.append(f"also {', '.join(others)}")
    if person.last_used:
        facts.append(f"last mail {display.when(person.last_used)}")
    return " · ".join(facts)
