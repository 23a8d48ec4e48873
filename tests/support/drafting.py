"""Writing a draft through the command line, and reading its file as a mail program would."""

import email
import email.policy
from pathlib import Path


def write(mac, name, data=b"x"):
    path = mac.folder / "Documents" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def new(mac, *arguments):
    return mac.json("draft new", "--no-open", *arguments)["draft"]


def parsed(draft):
    return email.message_from_bytes(Path(draft["path"]).read_bytes(), policy=email.policy.default)


def attachments(draft):
    return [
        (part.get_filename(), part.get_payload(decode=True))
        for part in parsed(draft).iter_attachments()
    ]
