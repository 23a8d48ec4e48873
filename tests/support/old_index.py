"""An index of format 1, and ways to look inside it."""

import gzip
import sqlite3
from contextlib import closing

from tests.support.mac import ROOT, Mac

FORMAT_1 = gzip.decompress((ROOT / "tests/formats/index-1.sqlite.gz").read_bytes())
LOSE_A_COPY = "DELETE FROM copies WHERE id = (SELECT min(id) FROM details)"


def mac_with_format_1(folder):
    mac = Mac(folder)
    mac.home.mkdir(parents=True)
    mac.index.write_bytes(FORMAT_1)
    return mac


def sql(path, query):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(query).fetchall()


def format_of(mac):
    return sql(mac.index, "PRAGMA user_version")[0][0]


def schema_of(path):
    """Free of white space and quotes, which `ALTER TABLE` places as it likes.

    Format 1 also indexed prefixes of two letters. They stay, unused, until a rebuild.
    """
    return {
        (kind, name, "".join(definition.replace('"', "").replace("'1 2 3'", "'1 3'").split()))
        for kind, name, definition in sql(
            path, "SELECT type, name, ifnull(sql, '') FROM sqlite_master"
        )
    }
