"""Messages that look alike, come in floods, weigh a lot, or have nonsense in their rows."""

import os
import sqlite3
import subprocess
import sys

from tests.support.store import APRIL_2023, mail

ID_IN_VERSION_1_0 = "1d78f78b51a25a51"
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit)"""


def alert(body, **more):
    return mail("Alerte", body, message_id="", **more)


def test_same_id_messages_are_separate_and_their_ids_last(mac):
    bodies = ["cave", "murs", "cour"]
    first, *others = (mac.store.add(alert(body), mac.inbox) for body in bodies)
    mac.store.update(first, date_received=APRIL_2023 + 1)
    mac.store.add(alert("murs"), mac.archive)
    mac.sync()
    ids = {body: mac.one(body)["id"] for body in bodies}
    assert ids["cave"] == ID_IN_VERSION_1_0
    assert len(set(ids.values())) == len(mac.search("alerte")) == 3
    assert len(mac.one("murs")["locations"]) == 2

    mac.store.move(others[1], mac.archive)
    mac.store.renumber()
    mac.sync()
    assert {body: mac.json("show", id)["message"]["body"] for body, id in ids.items()} == {
        b: b for b in bodies
    }
    mac.json("mark", "--unread", ids["cour"])
    assert mac.one("is:unread")["id"] == ids["cour"]
    mac.assert_equals_fresh_build()


def test_same_id_messages_may_differ_only_in_a_file_or_a_recipient(mac):
    mac.store.add(alert("scan", files=[("scan.txt", b"cave")]), mac.archive, file="hollow")
    scans = [alert("scan", files=[("scan.txt", data)]) for data in (b"cave", b"murs")]
    mac.receive(*scans, alert("scan", files=[("scan.txt", b"cave")], to=["other@x.example"]))
    assert (len(mac.search("alerte")), len(mac.search("cave")), len(mac.search("murs"))) == (
        3,
        2,
        1,
    )


def test_a_message_that_takes_over_an_id_has_its_own_file_read(mac):
    scans = [alert("scan", files=[("scan.txt", data)]) for data in (b"cave", b"murs")]
    first, second = (mac.store.add(scan, mac.inbox) for scan in scans)
    mac.store.update(first, date_received=APRIL_2023 + 1)
    mac.sync()
    id = mac.one("cave")["id"]

    mac.store.update(second, date_received=APRIL_2023)
    mac.sync()
    assert mac.one("murs")["id"] == id
    mac.store.remove(second)
    mac.sync()
    assert (mac.one("cave")["id"], mac.search("murs")) == (id, [])
    mac.assert_equals_fresh_build()


def test_a_flood_takes_a_few_statements_for_each_message(mac, monkeypatch):
    for number in range(400):
        mac.store.add(mail(f"N{number}", raw=b"\n", message_id=""), mac.inbox)
    connect, statements = sqlite3.connect, []

    def traced(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(statements.append)
        return db

    monkeypatch.setattr(sqlite3, "connect", traced)
    assert mac.sync()["changed"] == 400
    assert 400 < len(statements) < 400 * 30


def test_heavy_messages_are_read_a_few_at_a_time(mac):
    text = b"\n" + "ardoise é ".encode() * 90_000
    for n in range(50):
        mac.store.add(mail(f"N{n}", raw=text + b"fin%d" % n, message_id=""), mac.inbox)
    mac.store.commit()
    command = [sys.executable, "-S", "-c", PEAK, sys.executable, "-m", "mailspur", "sync"]
    assert (
        int(subprocess.run(command, env=mac.env, capture_output=True, check=True).stdout)
        < 110_000_000
    )
    assert (mac.subjects("fin0 "), len(mac.search("-zzz"))) == (["N0"], 50)


def test_nonsense_in_one_row_or_file_spoils_only_itself(mac):
    rows = [mac.store.add(mail(f"N{n}", "ardoises"), mac.inbox) for n in range(12)]
    mac.store.update(rows[0], date_sent=2**62, date_received=2**62)
    mac.store.update(rows[1], flagged=1, flags=None, size="large", conversation_id=b"\xff")
    sender = mac.store.db.execute("INSERT INTO addresses VALUES (NULL, x'ff00', 12)").lastrowid
    mac.store.update(rows[2], sender=sender)
    for row, make in (
        (rows[3], os.mkfifo),
        (rows[4], os.mkdir),
        (rows[5], lambda path: path.symlink_to(path)),
    ):
        (path,) = mac.store.files(row)
        path.unlink()
        make(path)
    assert mac.sync()["coverage"]["with_body"] == 9
    assert len(mac.search()) == 12


def test_the_words_of_an_erased_copys_file_go_with_it(mac):
    first, second = (
        mail(files=[("a.txt", text)], message_id="same@x.example") for text in (b"tuile", b"zincs")
    )
    row = mac.store.add(first, mac.inbox)
    mac.store.add(second, mac.archive)
    mac.sync()
    assert mac.subjects("tuile") == ["Devis"]
    mac.store.remove(row)
    mac.sync()
    assert (mac.subjects('"tuile"'), mac.subjects("zincs")) == ([], ["Devis"])
    mac.assert_equals_fresh_build()
