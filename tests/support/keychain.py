"""Stands in for `security`, after its manual and Apple's source. The Keychain is a JSON file.

Each question that macOS would put to the user is counted, and answered as arranged.
"""

import getopt
import json
import os
import shlex
import sys

NOT_FOUND, DUPLICATE, CANCELED = 44, 45, 128
LONGEST_LINE = 4096


def run(keychain, command, *arguments):
    options = "s:a:l:T:w:" if command == "add-generic-password" else "s:a:w"
    given = dict(getopt.getopt(arguments, options)[0])
    name, items = f"{given['-s']}/{given['-a']}", keychain["items"]
    if command == "add-generic-password":
        if name in items:
            return DUPLICATE
        items[name] = {"secret": given["-w"], "asks": given.get("-T") == ""}
    elif name not in items:
        return NOT_FOUND
    elif command == "delete-generic-password":
        del items[name]
    elif "-w" in given:
        keychain["questions"] += items[name]["asks"]
        if items[name]["asks"] and keychain["denies"]:
            return CANCELED
        secret = items[name]["secret"]
        print(secret if secret.isascii() and secret.isprintable() else secret.encode().hex())
    return 0


def read(file):
    empty = {"items": {}, "questions": 0, "denies": False}
    return json.loads(file.read_text()) if file.exists() else empty


def main(home, arguments):
    """Returns the exit status."""
    (home / "environment of security.json").write_text(json.dumps(dict(os.environ)))
    keychain = read(home / "keychain.json")
    words = shlex.split(sys.stdin.readline(LONGEST_LINE)) if arguments == ["-i"] else arguments
    status = run(keychain, *words)
    (home / "keychain.json").write_text(json.dumps(keychain))
    return status
