"""How Mailspur says that something is wrong: a stable code, the cause, and what to do."""

from __future__ import annotations


class Notice:
    """Something the user should know. It travels with an answer; an error replaces one."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        self.code = code
        self.message = message
        self.hint = hint

    def to_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "hint": self.hint}


class MailspurError(Notice, Exception):
    def __str__(self) -> str:
        return self.message
