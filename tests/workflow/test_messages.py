"""Acting on a message through the built workflow on the demo archive."""

import pytest

from mailspur.launcher import catalog

DUPONT = "jean.dupont@dupont-toitures.example"


def test_a_link_survives_a_move(alfred):
    link = alfred.keyword("mail reception chantier").item()["text"]["copy"]
    alfred.enter(mod="shift").type("move").enter().type("inb").enter()
    row = alfred.keyword("mail reception chantier").item()
    assert ("Atelier ▸ INBOX" in row["subtitle"], row["text"]["copy"]) == (True, link)


def effects(alfred, mac, query):
    """All that an action could have done to the message that `query` finds, or with it."""
    mac.json("sync")
    message = mac.one(f"{query} in:anywhere")
    responses = {"reply", "reply-all", "forward"}
    return {
        "opened": mac.calls("open"),
        "started": [value for call in mac.script_calls() for value in call if value in responses],
        "saved": [path.name for path in mac.folder.glob("Downloads/*")],
        "copied": alfred.clipboard,
        "read": alfred.text and alfred.text.split("\n\n")[1].strip(),
        "listed": alfred.filter and alfred.titles,
        "unread": message["unread"],
        "flag": message["flag_color"],
        "roles": [location["role"] for location in message["locations"]],
    }


@pytest.mark.parametrize(
    "name",
    [
        "open",
        "read",
        "person",
        "reply",
        "reply-all",
        "reply-with-file",
        "reply-all-with-file",
        "forward",
        "save",
        "copy-link",
        "mark-read",
        "mark-unread",
        "flag",
        "flag-color",
        "move",
        "trash",
    ],
)
def test_an_action_is_in_the_list_and_does_only_what_it_says(alfred, demo, name):
    action = catalog.BY_NAME[name]
    query = "subject:cave" if action.name == "mark-read" else 'subject:"notre facture"'
    link = demo.one(query)["link"]
    with_dupont = alfred.keyword(f"mail with:{DUPONT} ").titles if action.name == "person" else None
    back = {"listed": ["Notre facture"]}
    expected = {
        "open": {"opened": [[link]]},
        "read": {"read": "Ci-joint la facture des travaux."},
        "person": {"listed": with_dupont},
        "reply": {"started": ["reply"]},
        "reply-all": {"started": ["reply-all"]},
        "reply-with-file": {"listed": ["No such file"]},
        "reply-all-with-file": {"listed": ["No such file"]},
        "forward": {"started": ["forward"]},
        "save": {"saved": ["facture.pdf"]},
        "copy-link": {"copied": link},
        "mark-read": {"unread": False, "listed": ["Clés de la cave"]},
        "mark-unread": {"unread": True, **back},
        "flag": {"flag": "red", **back},
        "flag-color": {"flag": "green", **back},
        "move": {"roles": ["inbox"], **back},
        "trash": {"roles": ["trash"], "listed": ["The only matches are in Trash or Junk."]},
    }[action.name]
    before = effects(alfred, demo, query) | {"listed": None}
    assert before | expected != before

    alfred.keyword(f"mail {query}").enter(mod="shift")
    if name == "flag-color":
        alfred.enter("Flag", mod="cmd")
    else:
        alfred.enter(action.title)
    if name in ("flag-color", "move"):
        alfred.type({"flag-color": "green", "move": "inbox"}[action.name]).enter()
    assert effects(alfred, demo, query) == before | expected
    assert all(
        said.startswith(("Saved", "Marked", "Flagged", "Moved")) for said in alfred.notifications
    )
