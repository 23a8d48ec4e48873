"""Looks into a database, or changes it, behind Mailspur's back."""

import sqlite3
from contextlib import closing


def run_sql(path, statement):
    """The statement's rows. What it changes is committed."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()
