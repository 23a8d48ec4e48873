"""Stands in for `osascript`, `open` and `security`: records the call, then answers as arranged, or else runs it."""

import fcntl
import json
import os
import sys
from contextlib import closing
from pathlib import Path

home = Path(os.environ["HOME"])
program, *arguments = sys.argv[1:]
with (home / "calls.jsonl").open("a") as log:
    print(json.dumps([program, *arguments]), file=log)

answer = home / f"answer-{Path(arguments[0]).stem if program == 'osascript' else program}.json"
if answer.exists():
    out, error = json.loads(answer.read_text())
    print(out)
    sys.exit(error or None)
if program == "open" and arguments[:2] != ["-a", "Mail"]:
    sys.exit()

sys.path.insert(0, str(Path(__file__).parents[2]))
if program == "security":
    from tests.support import keychain

    sys.exit(keychain.main(home, arguments))

from tests.support.applescript import ScriptError, compile_script  # noqa: E402
from tests.support.mail_app import DICTIONARIES, Desktop, System  # noqa: E402
from tests.support.mail_store import Mailboxes  # noqa: E402


def run_script(desktop, path, *values):
    with closing(Mailboxes(home / "Library", desktop)) as mailboxes:
        script = compile_script(Path(path).read_text(encoding="utf-8"), DICTIONARIES)
        print(script(System(desktop, mailboxes), list(values)))


with (home / "desktop.json").open("a+") as file:
    fcntl.flock(file, fcntl.LOCK_EX)
    file.seek(0)
    desktop = Desktop(**json.loads(file.read() or "{}"))
    try:
        if program == "open":
            desktop.open_file(arguments[2])
        else:
            run_script(desktop, *arguments)
    except ScriptError as error:
        sys.exit(f"1:2: execution error: {error.text} ({error.number})")
    finally:
        file.truncate(0)
        json.dump(vars(desktop), file)
