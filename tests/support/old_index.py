"""An index of format 1, and ways to look inside it."""

import gzip
import re

from tests.support.mac import ROOT, Mac
from tests.support.sql import run_sql

FORMAT_1 = gzip.decompress((ROOT / "tests/formats/index-1.sqlite.gz").read_bytes())
LOSE_A_COPY = "DELETE FROM copies WHERE id = (SELECT min(id) FROM details)"


def mac_with_format_1(folder):
    mac = Mac(folder)
    mac.home.mkdir(parents=True)
    mac.index.write_bytes(FORMAT_1)
    return mac


def format_of(mac):
    return run_sql(mac.index, "PRAGMA user_version")[0][0]


def schema_of(path):
    """Free of white space and quotes, which `ALTER TABLE` places as it likes.

    Format 1 also indexed prefixes of two letters. They stay, unused, until a rebuild.
    """
    return {
        (kind, name, re.sub(r"""[\s"']""", "", definition.replace("'1 2 3'", "'1 3'")))
        for kind, name, definition in run_sql(
            path, "SELECT type, name, ifnull(sql, '') FROM sqlite_master"
        )
    }
