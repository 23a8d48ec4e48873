"""Stand-ins for the programs behind macOS's readers, and for those that check this Mac.

The readers know only the files they are taught. All are shell scripts, which start many times quicker than Python.
"""

import json
import subprocess

from mailspur.documents.macos import SAMPLES

SAMPLE_TEXT = "Invoice 4827 for the garden"

_PRELUDE = """#!/bin/sh
cd "$HOME/readers"
answer() { # Takes the name of a reader, and a file.
    key=$(cksum < "$2" | cut -d ' ' -f 1)
    echo "$1 $key $(ps -o nice= -p $$) $(ls -l "$2" | cut -c 1-10)" >> calls
    [ -e "$1.$key.hangs" ] && exec sleep 60
    [ -e "$1.$key" ] || key=any
    cat "$1.$key"
}
"""
_PROGRAMS = {
    "sw_vers": 'if [ "$1" = -productVersion ]; then cat version; else cat build; fi',
    "pmset": "cat power",
    "xattr": 'cat "$2"',
    "osacompile": """
        for script; do :; done
        case "$1 $2 $script" in "-o "*.js) echo "Expected end of line (-2741)" >&2; exit 1 ;; esac
        [ -e "${script##*/}.objection" ] || exec test -f "$script"
        cat "${script##*/}.objection" >&2
        exit 1
    """,
    "mdimport": """
        [ "$1" = -L ] && exec cat importers >&2
        [ "$1 $2" = "-t -d3" ] && answer mdimport "$3"
    """,
    "osascript": """
        [ "$1 $2" = "-l JavaScript" ] || exec "$0-applescript" "$@"
        case "$3" in
            */pdf.js) answer pdf "$4" ;;
            */scan.js) answer "$7" "$4" ;;
        esac
    """,
}


class MacReaders:
    """The readers are called "pdf", "mdimport", and for Vision "accurate" and "fast"."""

    def __init__(self, mac):
        self.folder = mac.folder / "readers"
        self.folder.mkdir()
        self.names = {}
        (mac.bin / "osascript").rename(mac.bin / "osascript-applescript")
        for program, body in _PROGRAMS.items():
            (mac.bin / program).write_text(_PRELUDE + body)
            (mac.bin / program).chmod(0o755)
        self.set("calls", "")
        self.set("version", "15.6")
        self.set("build", "24G90")
        self.set("importers", '("/System/Library/Spotlight/iWork.mdimporter")')
        self.set("com.apple.quarantine", "0081;68d00000;Mailspur;")
        self.draw_from("AC Power")
        self.teach("pdf", sample("encrypted.pdf"), SAMPLE_TEXT)
        self.teach("mdimport", sample("text.rtf"), SAMPLE_TEXT)
        self.teach("accurate", sample("photo.png"), SAMPLE_TEXT)
        self.teach("accurate", sample("scan.pdf"), SAMPLE_TEXT)

    def set(self, name, text):
        (self.folder / name).write_text(text)

    def draw_from(self, source):
        self.set("power", f"Now drawing from '{source}'\n")

    def teach(self, reader, file, text, **more):
        if reader == "mdimport":
            answer = f'{{\n    kMDItemKind = Document;\n    kMDItemTextContent = "{text}";\n}}'
        else:
            answer = json.dumps({"locked": False, "pages": [text], "pageCount": 1, **more})
        self.answer(reader, file, answer)

    def teach_any_file(self, text):
        for reader in ("pdf", "accurate"):
            self.set(
                f"{reader}.any", json.dumps({"locked": False, "pages": [text], "pageCount": 1})
            )

    def answer(self, reader, file, output):
        self.set(f"{reader}.{self._key(file)}", output)

    def hang(self, reader, file):
        self.set(f"{reader}.{self._key(file)}.hangs", "")

    def calls(self):
        """Since the last look: the reader, the file's name, the niceness and the copy's mode."""
        lines = map(str.split, (self.folder / "calls").read_text().splitlines())
        self.set("calls", "")
        return [(reader, self.names.get(key), *rest) for reader, key, *rest in lines]

    def files_read(self):
        return [name for _, name, *_ in self.calls()]

    def _key(self, file):
        name, data = file
        key = subprocess.check_output(["cksum"], input=data).split()[0].decode()
        self.names[key] = name
        return key


def sample(name):
    return name, (SAMPLES / name).read_bytes()
