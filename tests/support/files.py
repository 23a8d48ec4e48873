"""Making the files that tests attach, and reading them."""

import io
import zipfile
from pathlib import Path

from mailspur.documents.extract import extract
from mailspur.documents.pieces import Source
from mailspur.model import FileState

_WRITTEN_BY_LIBREOFFICE = Path(__file__).parents[1] / "documents/files"


def office_file(name):
    return name, (_WRITTEN_BY_LIBREOFFICE / name).read_bytes()


def parts_of(name):
    with zipfile.ZipFile(_WRITTEN_BY_LIBREOFFICE / name) as package:
        return {part: package.read(part) for part in package.namelist()}


def zipped(members):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def signed(content):
    """As programs that stream write it: with open lengths, and the content in pieces."""
    pieces = [content[at : at + 100] for at in range(0, len(content), 100)]
    start = (
        "3080 06092a864886f70d010702 a080 3080 020101 3100 3080 06092a864886f70d010701 a080 2480"
    )
    middle = b"".join(bytes([4, len(piece)]) + piece for piece in pieces)
    return bytes.fromhex(start) + middle + bytes(6) + b"\x31\x00" + bytes(6)


def text_in(name, data, state=FileState.INDEXED, *, laid_out=False):
    """What the readers make of a file, in this process. It must end in `state`."""
    source = Source.of_bytes(name, data if isinstance(data, bytes) else data.encode())
    extracted = extract(source, laid_out=laid_out)
    assert extracted.state is state
    return extracted.text


def file_states(mac):
    """How many attachments are in each state."""
    return mac.json("status")["attachments"]


def names_found(mac, query):
    """Of the files that match exactly. The space says that the last word is whole."""
    return sorted(file["name"] for file in mac.json("files", "--", f"{query} ")["results"])


def shown_text(mac, name):
    (file,) = mac.json("files", f'filename:"{name}"')["results"]
    return mac.run("show", file["id"]).out
