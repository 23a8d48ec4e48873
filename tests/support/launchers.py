"""Asking what a launcher asks, in this process, which is quicker than through its bundle."""

import json
import os
from unittest import mock

from mailspur.launcher import alfred, catalog, raycast
from mailspur.launcher.screen import Request, RowKind
from mailspur.search.find import find_files, find_messages


def on(mac):
    return mock.patch.dict(os.environ, mac.env, clear=True)


def answer(mac, name, query="", **request):
    """What an action gives, before any launcher draws it. The launcher has room unless told."""
    request = {"limit": 30, "has_room": True} | request
    with on(mac):
        return catalog.BY_NAME[name].answer(Request(query=query, **request))


def choose(mac, offer, **request):
    request = {"query": offer.query, "target": offer.target, "value": offer.value} | request
    return answer(mac, offer.action.name, **request)


def offer(row, name):
    (found,) = [each for each in row.offers if each.action.name == name]
    return found


def items(screen):
    return [row for row in screen.rows if row.kind is RowKind.ITEM]


def titles(rows):
    return [row.title for row in rows]


def in_alfred(mac, name, query="", **variables):
    with on(mac):
        return json.loads(alfred.respond(["screen", name, query], variables))


def in_raycast(mac, verb, name, **request):
    with on(mac):
        return json.loads(raycast.respond([verb, name, json.dumps({"limit": 30} | request)]))


def typed(mac, query, request="search"):
    """The answer to a query that is still being typed, as the command line would give it."""
    find = {"search": find_messages, "search-files": find_files}[request]
    with on(mac):
        return json.loads(
            json.dumps(
                find(query, limit=30, live=True).to_json(), default=lambda value: value.to_json()
            )
        )
