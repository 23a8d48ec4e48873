"""Asking what a launcher asks, in this process, which is quicker than through its bundle."""

import json
import os
from unittest import mock

from mailspur.launcher import raycast
from mailspur.launcher.request import Request


def ask(mac, front_end, *arguments, **variables):
    with mock.patch.dict(os.environ, mac.env, clear=True):
        return json.loads(front_end.respond(Request(list(arguments), variables)))


def typed(mac, query, request="search"):
    """The answer to a query that is still being typed."""
    return ask(mac, raycast, request, "30", "", query)
