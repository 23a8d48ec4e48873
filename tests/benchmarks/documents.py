"""Real documents to attach: the test files of a few packages, fetched on first use.

They are other people's PDFs, Word files and spreadsheets, but test files, so not a mailbox's mix.
"""

import re
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import PurePosixPath

from mailspur.documents.extract import extract, folded
from mailspur.documents.pieces import Source
from tests.benchmarks.corpus import FOLDER

# Source distributions on PyPI. pypdf is under the BSD licence and the others under MIT.
_PACKAGES = {
    "pypdf": "7.4.2",
    "playa_pdf": "1.1.0",
    "python_docx": "1.2.0",
    "agate_excel": "0.4.3",
    "tabula_py": "2.11.0",
}
_TYPES = re.compile(r".*\.(?:pdf|docx|xlsx?)")
_SMALLEST, _LARGEST = 2_000, 500_000
_PICTURE_BYTES = 4000  # Far fewer than a photo has, to spare the disk.
# Most test files hold a line of text or none, unlike most attachments.
_A_FEW_PAGES, _LIKELIER = range(1_000, 30_000), 20


@cache
def files():
    """The name and content of each distinct file. Only its type and size decide if it is kept."""
    names = {}
    for package, version in _PACKAGES.items():
        with tarfile.open(_fetch(package, version)) as archive:
            for member in archive:
                if _TYPES.fullmatch(member.name) and _SMALLEST <= member.size <= _LARGEST:
                    names[archive.extractfile(member).read()] = PurePosixPath(member.name).name
    return [(name, data) for data, name in names.items()]


def attachment(chance, texts, mark):
    """A real document, a text or a picture. The first are few and recur; the others come once."""
    kind = chance.randrange(3)
    if kind == 0:
        return chance.choices(files(), _weights())[0]
    if kind == 1:
        return f"notes-{mark}.txt", f"{chance.choice(texts).body}\n{mark}".encode()
    return f"photo-{mark}.jpg", b"\xff\xd8\xff\xe0" + chance.randbytes(_PICTURE_BYTES)


def is_real(name):
    return bool(_TYPES.fullmatch(name))


@cache
def _weights():
    texts = [folded(extract(Source.of_bytes(*file))).text for file in files()]
    return [_LIKELIER if len(text) in _A_FEW_PAGES else 1 for text in texts]


def _fetch(package, version):
    path = FOLDER / "documents" / f"{package}-{version}.tar.gz"
    if not path.exists():
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        options = ["--ignore-requires-python", "--no-binary", package, "--dest", path.parent]
        subprocess.run([*download, *options, f"{package}=={version}"], check=True)
    return path
