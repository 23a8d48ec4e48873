"""How Mailspur says that something is wrong: a stable code, the cause, and what to do."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(eq=False)
class Notice:
    """Something the user should know. It travels with an answer; an error replaces one."""

    code: str
    message: str
    hint: str

    def to_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "hint": self.hint}


class MailspurError(Notice, Exception):
    """Any failure that the user can be told about. Those that callers tell apart have a class."""

    def __str__(self) -> str:
        return self.message


class KnownError(MailspurError):
    """The base of the errors whose class gives their code."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(self.code, message, hint)


class NoIndexError(KnownError):
    """Nothing has been indexed yet."""

    code = "no_index"


class DamagedIndexError(KnownError):
    """The index file is proven to be damaged."""

    code = "damaged_index"


class NoAccessError(KnownError):
    """macOS denies access to Mail's files."""

    code = "no_access"


class NoStoreError(KnownError):
    """Mail's store is not where it was looked for."""

    code = "no_store"


class NoBodyError(KnownError):
    """No copy of a message can be read from disk."""

    code = "no_body"


class NotDownloadedError(KnownError):
    """Mail does not have these attachments on disk."""

    code = "not_downloaded"

    def __init__(self, names: list[str]) -> None:
        hint = "Open the message in Mail, which downloads it if the server still has it."
        super().__init__(f"Not on this Mac: {', '.join(names)}.", hint)


class NoSuchMessageError(KnownError):
    """The index has no message with that id."""

    code = "no_such_message"


class BadSettingError(KnownError):
    """A setting has a value that it cannot take."""

    code = "bad_setting"


class AmbiguousDateError(KnownError):
    """A date reads both day first and month first."""

    code = "ambiguous_date"


class NotMacOSError(KnownError):
    """One of macOS's programs is missing."""

    code = "not_macos"


class MailNotRunningError(KnownError):
    """A script needs Mail to be open."""

    code = "mail_not_running"


class MessageGoneError(KnownError):
    """Mail no longer has the message where the index saw it."""

    code = "gone"


class MailboxUnreachableError(KnownError):
    """Mail does not let a script reach a mailbox."""

    code = "mailbox_unreachable"
