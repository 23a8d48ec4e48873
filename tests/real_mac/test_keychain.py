"""Apple's own `security` takes a login. Reading it back would wait for a person."""

import sys

import pytest

from mailspur.sending import keychain
from mailspur.sending.servers import Login, Server

pytestmark = pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS")


def test_a_login_is_kept_replaced_and_forgotten():
    address = "test@mailspur.example"
    for _ in range(2):
        keychain.keep(address, Login(Server("smtp.example", 587, address), None, 'a "b" \\c'))
    assert (keychain.has(address), keychain.forget(address)) == (True, True)
    assert not keychain.has(address)
