"""Public mail that is kept in git repositories: fetching it, and making `Ham` of it."""

import pickle
import subprocess
import tarfile
import tempfile
import zlib
from email.header import Header
from email.policy import default
from email.utils import formataddr
from pathlib import Path

from tests.benchmarks.corpus import FOLDER, Ham

_FOLDER = FOLDER / "archives"


def files(repository, commit, *paths):
    """The name and content of each file under `paths` in a GitHub repository, sorted by name."""
    archive = _FOLDER / f"{commit}.tar.gz"
    if not archive.exists():
        _fetch(f"https://github.com/{repository}", commit, paths, archive)
    with tarfile.open(archive) as tar:
        return sorted((file.name, tar.extractfile(file).read()) for file in tar if file.isfile())


def kept(load):
    """What `load` returns, from disk unless its module or this one has changed."""
    source = Path(load.__code__.co_filename)
    version = zlib.crc32(source.read_bytes() + Path(__file__).read_bytes())
    path = _FOLDER / f"{source.stem}-{version:08x}.pickle"
    if not path.exists():
        messages = load()
        with tempfile.NamedTemporaryFile(dir=_FOLDER, delete=False) as draft:
            pickle.dump(messages, draft)
        Path(draft.name).replace(path)
    return pickle.loads(path.read_bytes())


def decoded(data):
    """Old archives often name no charset, or the wrong one."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def readable(header):
    """On one line, with its encoded words decoded."""
    return " ".join(str(default.header_factory("Subject", " ".join(header.split()))).split())


def person(name, address):
    """As in a header, but with the name left readable."""
    return formataddr((name, address)) if name.isascii() else f'"{name}" <{address}>'


def ham(subject, sender, to, cc, body, **rest):
    """A plain-text message that is not bulk, under headers made from its fields."""
    name, _, address = sender.rpartition(" <")
    fields = {
        "From": sender if sender.isascii() else formataddr((name.strip('"'), address[:-1])),
        "To": ",\n ".join(to),
        "Cc": ",\n ".join(cc),
        "Subject": subject if subject.isascii() else Header(subject, "utf-8").encode(),
    }
    headers = "".join(f"{field}: {value}\n" for field, value in fields.items() if value)
    return Ham(headers.encode(), subject, sender, to, cc, body, "plain", bulk=False, **rest)


def _fetch(url, commit, paths, archive):
    _FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_FOLDER) as scratch:
        for command in (
            ["init", "--quiet", "--bare"],
            ["fetch", "--quiet", "--depth=1", url, commit],
            ["-c", "core.autocrlf=false", "archive", "--output", archive.name, commit, *paths],
        ):
            subprocess.run(["git", *command], cwd=scratch, check=True)
        Path(scratch, archive.name).replace(archive)
