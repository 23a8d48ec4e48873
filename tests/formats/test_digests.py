"""The digests that the format stores for this mail. Other values would have it all read again."""

import sqlite3
from contextlib import closing

from tests.support.store import APRIL_2023, mail

ARCHIVE, INBOX = -3299805770510867572, -2446551629595310339


def test_stored_digests_are_those_of_the_format(mac):
    twice = mail(
        "Devis d’été",
        "Voilà l'œuvre.",
        message_id="a@toitures.example",
        cc=["Hélène <h@cabinet.example>"],
        bcc=["b@cabinet.example"],
        files=[('l\'été "bis".txt', b"ardoises"), ("plan.txt", b"lucarnes")],
    )
    absent = mail(
        "Absent", message_id="b@toitures.example", date=APRIL_2023 + 1, files=[("c.txt", b"zinc")]
    )
    mac.store.add(twice, mac.inbox)
    mac.store.add(twice, mac.archive)
    mac.store.add(absent, mac.inbox, file="none")
    mac.sync()

    with closing(sqlite3.connect(mac.index)) as db:
        assert dict(db.execute("SELECT id, digest FROM details")) == {
            "be7213e498d290a0": -5388176263328340789,
            "210d3b0c49c611f5": 3701208642590690382,
        }
        assert dict(db.execute("SELECT link, own FROM links")) == {
            -7489164050545816807: True,
            1837164683810650435: False,
            3362860889869867194: True,
            5900602785285947877: False,
        }
        assert set(db.execute("SELECT place, mailbox FROM places")) == {
            (-553961129568493062, ARCHIVE),
            (-553961129568493062, INBOX),
            (6309262831176726078, INBOX),
        }
        assert dict(db.execute("SELECT name, hex(digest) FROM attachments")) == {
            'l\'été "bis".txt': "A40EB1645EBB2874FBFDE0E92B836828",
            "plan.txt": "89A48BC614C293389BB8AD32C0D46762",
            "c.txt": "",
        }
