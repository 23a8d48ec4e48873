"""Stands in for `osascript` and `open`: records the call, and answers as arranged, or else as Mail would."""

import json
import os
import sys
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

if program == "osascript" and Path(arguments[0]).stem == "message":
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from tests.support.mail_app import obey

    sys.exit(obey(home / "Library", *arguments[2:]))
