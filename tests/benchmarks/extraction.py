"""Reading attachments: the whole pass on the stores' documents, or the readers on any folder."""

import hashlib
import re
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from mailspur.documents.extract import extract
from mailspur.documents.pieces import Source
from mailspur.text.folding import words
from tests.benchmarks import corpus, documents, electronic_invoices
from tests.support.mac import Mac
from tests.support.store import APRIL_2023, mail

_FILE = "FILE"
# Each prints a file's text. The first that is installed is the reference for its types.
_REFERENCE_READERS = [
    ({".pdf"}, ["pdftotext", "-enc", "UTF-8", _FILE, "-"]),
    ({".doc"}, ["antiword", "-m", "UTF-8.txt", "-w", "0", _FILE]),
    ({".doc", ".docx", ".odt", ".rtf"}, ["soffice", "--headless", "--cat", _FILE]),
    ({".doc", ".rtf"}, ["catdoc", "-d", "utf-8", "-w", _FILE]),
    ({".ppt"}, ["catppt", "-d", "utf-8", _FILE]),
    ({".xls"}, ["xls2csv", "-d", "utf-8", _FILE]),
]


def report():
    shutil.rmtree(corpus.FOLDER / "extraction", ignore_errors=True)
    mac = Mac(corpus.FOLDER / "extraction").with_one_account()
    files = documents.files()
    for number, file in enumerate(files):
        mac.store.add(mail(files=[file], date=APRIL_2023 + number), mac.inbox, file="partial")
    mac.store.commit()
    seconds = {}
    for setting in ("0", "1"):
        mac.env["MAILSPUR_INDEX_ATTACHMENTS"] = setting
        start = time.perf_counter()
        assert mac.spawn("sync").status == 0
        seconds[setting] = time.perf_counter() - start
    print(
        f"Attachments {mac.json('status')['attachments']}: "
        f"{len(files) / seconds['1']:.0f} files a second,"
    )
    print(f"  {seconds['1'] / seconds['0']:.1f}× the time of indexing their messages")


@dataclass
class Share:
    found: int = 0
    total: int = 0

    def add(self, phrases, text):
        self.found += sum(f" {phrase} " in text for phrase in phrases)
        self.total += len(phrases)

    def __str__(self):
        return f"{self.found / self.total:.1%} of {self.total:,}" if self.total else "none"


def report_documents(folder):
    """Every file counts, those that Mailspur refuses too. A word counts once in each file."""
    by_type = defaultdict(list)
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    for path in files:
        by_type[path.suffix.lower()].append(path)
    if not by_type:
        raise SystemExit(f"There are no files in {folder}.")
    for suffix, paths in sorted(by_type.items()):
        _report_type(suffix, paths)
    electronic_invoices.report(files)


def _report_type(suffix, paths):
    states, seconds, compared = Counter(), 0.0, 0
    found_words, found_numbers = Share(), Share()
    for path in paths:
        file = (path.name, path.read_bytes())
        start = time.process_time()
        extracted = extract(Source.of_bytes(*file))
        seconds += time.process_time() - start
        states[extracted.state.value] += 1
        if reference := reference_text(path).strip():
            compared += 1
            ours = words(extracted.text)
            found_words.add(set(words(reference)), f" {' '.join(set(ours))} ")
            found_numbers.add(reference_numbers(reference), f" {' '.join(ours)} ")
    print(f"{suffix or 'No extension'}: {len(paths)} files, {dict(states)}")
    print(f"  {len(paths) / seconds:.1f} files a processor second")
    if not compared:
        print("  No reference: no independent reader here gives text for these files.")
        return
    print(f"  Against {_reference_reader(suffix)[0]}, which finds text in {compared}:")
    print(f"  words {found_words}, reference numbers {found_numbers}", flush=True)


def reference_numbers(text):
    """Such as `FA-2019/0877` or `471102`, each as the phrase that a search for it looks for."""
    candidates = re.findall(r"[A-Za-z0-9]+(?:[-/_][A-Za-z0-9]+)*", text)
    return {
        " ".join(words(candidate))
        for candidate in candidates
        if len(candidate) >= 6 and sum(map(str.isdigit, candidate)) >= 3
    }


def reference_text(path):
    """Empty if no independent reader opens the file. Kept, since some readers are slow."""
    command = _reference_reader(path.suffix.lower())
    if command is None:
        return ""
    digest = hashlib.sha256(repr(command).encode() + path.read_bytes()).hexdigest()
    kept = corpus.FOLDER / "references" / digest
    if not kept.exists():
        arguments = [path.resolve() if argument == _FILE else argument for argument in command]
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(subprocess.run(arguments, capture_output=True).stdout)
    return kept.read_text("utf-8", errors="replace")


def _reference_reader(suffix):
    installed = (
        command
        for suffixes, command in _REFERENCE_READERS
        if suffix in suffixes and shutil.which(command[0])
    )
    return next(installed, None)
