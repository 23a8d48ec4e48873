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


def text_in(name, data, state=FileState.INDEXED, *, laid_out=False):
    """What the readers make of a file, in this process. It must end in `state`."""
    source = Source.of_bytes(name, data if isinstance(data, bytes) else data.encode())
    extracted = extract(source, laid_out=laid_out)
    assert extracted.state is state
    return extracted.text


def file_states(mac):
    """How many attachments are in each state."""
    return mac.json("status")["attachments"]
