"""A program written against a release keeps working: its commands, flags, keys and settings remain.

`surface-VERSION.json` is what `surface` gave with that release, and is never regenerated.
"""

import json
from pathlib import Path

from mailspur import settings

RELEASED = sorted(Path(__file__).parent.glob("surface-*.json"))

# Every documented command and flag. Words in capitals stand for `values`. A release is checked on
# the lines that it had, so add lines and change none.
COMMAND_LINES = [
    "search --limit 3 --offset 1 --sort date --explain devis",
    "search FA-2023/0412",
    "search is:flagged",
    "search atestationn zzzz",
    "search from:dup",
    "search in:nowhere",
    "show CARRIER",
    "show 0000000000000000",
    "thread ID",
    "conversation ID",
    "show FILE",
    "files --limit 2 --offset 1 --explain facture",
    "files FA-2023/0412",
    "files --save-to FOLDER FA-2023/0412",
    "save --to FOLDER CARRIER",
    "save --to FOLDER FILE",
    "open ID",
    "reply --all --in inbox ID",
    "forward --in inbox ID",
    "mark --read ID",
    "mark --unread ID",
    "flag --color red ID",
    "flag --clear ID",
    "move --in inbox ID junk",
    "trash --in inbox OTHER",
    "draft new --to a@b.example --cc c@b.example --bcc d@b.example --from camille@atelier-roux.example --subject Devis --body Voici --no-open NOTE",
    "draft new --reply-to ID --no-open",
    "draft new --reply-to ID --reply-all --attachment FILE --no-open",
    "draft new --attach-all FA-2023/0412 --no-open",
    "draft list",
    "draft show DRAFT",
    "draft attach DRAFT NOTE",
    "draft attach --attachment FILE --attach-all FA-2023/0412 DRAFT",
    "draft new --forward CARRIER --no-open",
    "draft new --signature --no-open",
    "draft edit --to dupont --cc c@b.example --bcc d@b.example --from camille@atelier-roux.example --subject Solde --body Voici --remove note.txt --no-signature EDITED",
    "logout camille@atelier-roux.example",
    "draft open DRAFT",
    "draft send DRAFT",
    "draft send --confirm wrong DRAFT",
    "draft discard DRAFT",
    "draft list --discarded",
    "draft restore DRAFT_NAME",
    "sync --rebuild --compact",
    "sync --force",
    "status",
    "check",
    "doctor --menu",
    "doctor --report",
    "count --by sender is:unanswered",
    "count is:awaiting",
    "mailboxes",
    "people --limit 2 dupont",
    "mark --unread --conversation CARRIER QUOTE",
    "flag --conversation CARRIER",
    "archive --in inbox --conversation QUOTE",
    "move --conversation CARRIER inbox",
    "trash --conversation CARRIER 0000000000000000",
    "draft edit --no-quotation EDITED",
    "draft list --sent",
    "index-access",
    "demo --keep KEPT devis",
]


def values(mac):
    note = mac.folder / "note.txt"
    note.write_text("Voici.")
    (mac.folder / "saved").mkdir()
    file = mac.json("files", "FA-2023/0412")["results"][0]
    first, second = mac.search("in:inbox account:atelier", "--sort", "date")[:2]
    draft = mac.json("draft new", "--no-open", "--to", "a@b.example", note)["draft"]["path"]
    return {
        "ID": first["id"],
        "OTHER": second["id"],
        "CARRIER": file["message"]["id"],
        "QUOTE": mac.one("lucarnes")["id"],
        "FILE": file["id"],
        "DRAFT": draft,
        "EDITED": mac.json("draft new", "--no-open", "--subject", "Plan", note)["draft"]["path"],
        "DRAFT_NAME": Path(draft).name,
        "NOTE": note,
        "FOLDER": mac.folder / "saved",
        "KEPT": mac.folder / "kept",
    }


def keys(value, path=""):
    """Such as `.results[].from.name: str`."""
    if isinstance(value, dict):
        return {key for name, each in value.items() for key in keys(each, f"{path}.{name}")}
    if isinstance(value, list):
        return {f"{path}: list"} | {key for each in value for key in keys(each, f"{path}[]")}
    if path == ".error.code":
        return {f"{path}: {value}"}
    return {f"{path}: {type(value).__name__}"}


def nullable(found):
    """A key that was null for some message may have a value for it now."""
    return {f"{key.partition(':')[0]}: NoneType" for key in found}


def surface(mac):
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    known = values(mac)
    declared = [each for each in vars(settings).values() if isinstance(each, settings.Setting)]
    found = {"settings": {f"{each.name}={each.default}" for each in declared}}
    for line in COMMAND_LINES:
        answer = mac.run(*(known.get(word, word) for word in line.split()), "--json")
        found[line] = keys(json.loads(answer.out))
    return found


def test_nothing_that_a_release_had_is_gone(demo):
    assert RELEASED
    today = surface(demo)
    gone = {
        (release.stem, line): set(promised) - today[line] - nullable(today[line])
        for release in RELEASED
        for line, promised in json.loads(release.read_text(encoding="utf-8")).items()
    }
    assert {line: lost for line, lost in gone.items() if lost} == {}
