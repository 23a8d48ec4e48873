"""The catalog of actions: each is whole, and can be reached in both launchers."""

import json
from pathlib import Path

import pytest

from mailspur.errors import Notice
from mailspur.launcher import alfred, catalog, raycast
from mailspur.launcher.rows import notice_row
from mailspur.launcher.screen import PERFORMS, SHOWS_A_SCREEN, Effect, NeedsOwnProcessError, Reach
from tests.support.drafting import write
from tests.support.launchers import answer, in_alfred, in_raycast, on
from tests.support.mac import Mac, wait_until
from tests.support.store import APRIL_2023, mail

ICONS = Path(__file__).parents[2] / "icons/png"
DONE_BY_THE_LAUNCHER = (Effect.COPY, Effect.SHOW, Effect.SET_QUERY, Effect.PREFERENCES)
ACTIONS = list(dict.fromkeys(catalog.declared()))
each_action = pytest.mark.parametrize("action", ACTIONS, ids=lambda action: action.name)


@each_action
def test_an_action_has_its_own_name_its_icon_and_its_function(action):
    assert catalog.BY_NAME[action.name] is action
    assert action.effect is Effect.DATA or (ICONS / f"{action.icon}.png").exists()
    assert callable(action.load()) if action.function else action.effect in DONE_BY_THE_LAUNCHER


@pytest.mark.parametrize(
    "actions",
    [
        catalog.ON_MESSAGES,
        catalog.ON_DRAFTS,
        catalog.ON_PEOPLE,
        (*catalog.ON_FILES, catalog.SAVE_ALL, catalog.ATTACH_ALL),
    ],
)
def test_a_key_means_one_thing_on_a_row(actions):
    actions = [action for action in actions if action.name != "mark-unread"]  # It takes turns.
    in_alfred = [alfred.ALL_ACTIONS, *(action.alfred for action in actions if action.alfred)]
    in_raycast = [action.raycast for action in actions if action.raycast]
    assert (len(set(in_alfred)), len(set(in_raycast))) == (len(in_alfred), len(in_raycast))


@pytest.mark.parametrize("actions", [catalog.ON_MESSAGES, catalog.ON_FILES, catalog.ON_DRAFTS])
def test_return_on_a_text_does_what_it_does_on_the_row(actions):
    readers = [action for action in actions if action.effect is Effect.READ]
    assert {action.after_reading for action in readers} == {actions[0].name}


@pytest.mark.parametrize(
    ("code", "title"),
    [("check_failed", "Sync Anyway"), ("sudden_loss", "Sync Anyway"), ("sync_died", "Open Log")],
)
def test_a_notice_has_its_remedy(code, title):
    assert [offer.title for offer in notice_row(Notice(code, "", "")).offers] == [title]


@pytest.mark.parametrize(("verb", "name"), [("run", "nap"), ("screen", "trash"), ("read", "trash")])
def test_an_unknown_name_is_an_error_and_so_is_the_wrong_verb(mac, verb, name):
    assert in_raycast(mac, verb, name)["error"]["code"] == "bad_request"


def test_no_resident_process_acts():
    for action in ACTIONS:
        if action.effect in PERFORMS:
            with pytest.raises(NeedsOwnProcessError):
                alfred.respond(["run", action.name], {}, Reach.INDEX)
            with pytest.raises(NeedsOwnProcessError):
                raycast.respond(["run", action.name, "{}"], Reach.DISK)


def test_alfreds_resident_process_shows_only_what_a_search_shows():
    allowed = {action.name for action in ACTIONS if action.reach is Reach.INDEX}
    assert allowed == {
        "mail",
        "files",
        "pane",
        "idle",
        "thread",
        "person",
        "their-mail",
        "their-files",
        "flag-color",
        "move",
        "links",
        "links-to-copy",
        "details",
    }
    for name, query in (("drafts", "~/"), ("picker", "/"), ("pass-on", ""), ("mail", ">")):
        with pytest.raises(NeedsOwnProcessError):
            alfred.respond(["screen", name, query], {}, Reach.INDEX)


@pytest.mark.parametrize(
    ("verb", "name", "asked"),
    [
        ("read", "read-file", {"target": "0-1"}),
        ("data", "preview", {"target": "0-1"}),
        ("screen", "attach", {"value": '{"files": ["received:0-1"]}'}),
    ],
)
def test_raycasts_takes_no_attachment_out_of_mail(verb, name, asked):
    with pytest.raises(NeedsOwnProcessError):
        raycast.respond([verb, name, json.dumps(asked)], Reach.DISK)


def steps_in_alfred(mac, name, query, target, value):
    """The name, query, target and value of all that a screen's keys lead to."""
    if name == "check-mac":
        with on(mac):
            prepared = json.loads(alfred.respond(["prepare", name], {}))
        query, value = "", prepared["alfredworkflow"]["variables"]["value"]
    drawn = in_alfred(mac, name, query, target=target, value=value, answered=f"{name}:{query}")
    for item in drawn["items"]:
        if item.get("valid") is False and "autocomplete" in item:
            yield "complete", "", "", ""
        for key in (item, *item.get("mods", {}).values()):
            if variables := key.get("variables"):
                yield variables["command"], key["arg"], variables["target"], variables["value"]


def steps_in_raycast(mac, name, query, target, value):
    reply = in_raycast(mac, "screen", name, query=query, target=target, value=value)
    if "error" in reply:
        yield from ((remedy["name"], "", "", "") for remedy in reply["error"]["remedies"])
    for row in reply.get("rows", []):
        for offer in row["offers"]:
            name, target, value, query, _ = (
                [offer, row["id"], "", "", ""] if isinstance(offer, str) else offer
            )
            assert name in reply["actions"]
            yield name, query, target, value


def reached(mac, steps_from, *starts):
    """The actions within reach of these searches. Each screen is opened once."""
    names, lists_seen = set(), set()
    waiting = [(name, query, "", "") for name, query in starts]
    while waiting:
        for step in steps_from(mac, *waiting.pop()):
            name, _, _, value = step
            if (
                name == "actions"
            ):  # Alfred's list of a row's actions, opened once for each set of them.
                offered = json.loads(value)[1]
                listed = tuple(each if isinstance(each, str) else each[0] for each in offered)
                if listed not in lists_seen:
                    lists_seen.add(listed)
                    waiting.append(step)
            elif name not in names:
                names.add(name)
                if catalog.BY_NAME[name].effect in SHOWS_A_SCREEN:
                    waiting.append(step)
    return names


def test_every_action_can_be_reached_in_both_launchers(tmp_path, forked_workers):
    mac = Mac(tmp_path).with_default_folders().with_one_account()
    lost = mac.receive(*(mail(f"Lot {n}") for n in range(10)))
    mac.store.add(
        mail("Avis", "Code : 048213 https://a.example", date=APRIL_2023 + 9, references=["0"]),
        mac.inbox,
        read=False,
    )
    mac.store.add(mail("Début", message_id="0"), mac.inbox)
    mac.receive(mail("Reçus", files=[(f"ticket {n}.txt", b"%02d" % n) for n in range(51)]))
    mac.json("draft discard", mac.json("draft new", "--no-open", "--subject=Un")["draft"]["path"])
    mac.json("draft new", "--no-open", "--subject=Deux")
    mac.script_answers("permissions", error=-1743)
    path = write(mac, "a.txt")
    searches = [
        *(
            ("mail", query)
            for query in ("avis", "reçus", "zzz", "dupont", "from:dup", "date:11/04/2023", ">")
        ),
        *(("files", query) for query in ("ticket", "ticket 1")),
        *(("drafts", query) for query in ("", "discarded:", str(path), f"{path} ")),
    ][::-1]

    def everywhere(*starts):
        return {
            "Alfred": reached(mac, steps_in_alfred, *starts),
            "Raycast": reached(mac, steps_in_raycast, *starts),
        }

    found = everywhere(*searches)
    found["Alfred"] |= {
        name
        for name, *_ in steps_in_alfred(
            mac, "reply-with-file", str(path), mac.one("avis")["id"], ""
        )
    }
    answer(mac, "open-index")
    mac.store.forget(lost)
    mac.store.commit()
    assert mac.error("sync")["code"] == "sudden_loss"
    for launcher, names in everywhere(("index-access", ""), ("mail", "avis")).items():
        found[launcher] |= names
    wait_until(lambda: not mac.is_syncing())

    on_no_row = {catalog.IDLE, *catalog.STARTS, *catalog.FOR_RAYCAST}
    expected = {action.name for action in ACTIONS if action not in on_no_row}
    assert found["Alfred"] - {"actions"} == expected - {"syntax"}  # It would lose the query.
    # The extension's own tests press the buttons of its forms.
    assert expected - found["Raycast"] == {"write-draft", "add-to-draft", "change-draft"}
