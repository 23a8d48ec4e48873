"""The scripts, and what macOS lets them do with Mail."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from mailspur import settings
from mailspur.applemail.checks import Verdict
from mailspur.doctor.diagnosis import REPORT_IT, Diagnosis, needs_a_mac, not_tested
from mailspur.drafts.deliver import TITLES_OF_SEND, send_again_titles
from mailspur.errors import MailNotRunningError, MailspurError, Notice, NotMacOSError
from mailspur.handoff import apps
from mailspur.macreaders import frameworks

SCRIPTS = [
    *sorted(apps.SCRIPTS.glob("*.applescript")),
    *sorted(frameworks.SCRIPTS.glob("*.js")),
]
_ACCESSIBILITY = "Accessibility"
_SEND_AGAIN = "Send Again"
_HAS_SHORTCUT = "\tshift-command-D"  # How the script marks the item that is Send Again or Send.


def compiles(script: Path, _: Diagnosis) -> str:
    if not shutil.which("osacompile"):
        raise needs_a_mac()
    compile_script = frameworks.compile_script if script.suffix == ".js" else apps.compile_script
    with tempfile.TemporaryDirectory() as scratch:
        objection = compile_script(script, Path(scratch, "compiled.scpt"))
    if objection:
        raise MailspurError("script_error", f"It does not compile: {objection}", REPORT_IT)
    return "compiles"


def permissions(found: Diagnosis) -> str:
    """The line of Automation. Those of Accessibility and Send Again are added after it."""
    app = settings.responsible_app()
    try:
        lines = _read_menus()
    except MailspurError as error:
        if error.code != "no_accessibility":
            for name in (_ACCESSIBILITY, _SEND_AGAIN):
                found.add_problem(name, Verdict.WARN, not_tested("Automation must pass first."))
            raise
        # Only System Events can give this refusal, and the script asks Mail before it.
        found.add_problem(_ACCESSIBILITY, Verdict.WARN, error)
        found.add_problem(_SEND_AGAIN, Verdict.WARN, not_tested("Accessibility must pass first."))
    else:
        found.menu = [line.removesuffix(_HAS_SHORTCUT) for line in lines]
        found.add_pass(_ACCESSIBILITY, f"{app} may use Mail’s menus")
        _send_again(lines, found)
    return f"{app} may control Mail and System Events"


def _read_menus() -> list[str]:
    try:
        return apps.run_script("permissions").splitlines()
    except NotMacOSError:
        raise needs_a_mac() from None
    except MailNotRunningError:
        raise not_tested("Mail is not running. Open it, then check again.") from None


def _send_again(lines: list[str], found: Diagnosis) -> None:
    setting = settings.SEND_AGAIN.called()
    wanted = {title.lower() for title in send_again_titles()}
    matches = [item for item in found.menu if _title(item).lower() in wanted]
    if wanted & TITLES_OF_SEND:
        problem = Notice("bad_setting", f"{setting} has the title of Send.", "Take that one out.")
    elif matches:
        found.add_pass(_SEND_AGAIN, matches[0])
        return
    else:
        problem = _not_in_menus(lines, setting)
    found.add_problem(_SEND_AGAIN, Verdict.WARN, problem)


def _not_in_menus(lines: list[str], setting: str) -> Notice:
    with_shortcut = [line for line in lines if line.endswith(_HAS_SHORTCUT)]
    if not with_shortcut:
        hint = f"Find the item of Mail’s Message menu that sends again, and set {setting} to it."
        return Notice("bad_setting", "Not in the menus.", hint)
    title = _title(with_shortcut[0].removesuffix(_HAS_SHORTCUT))
    message = f"Not in the menus; ⇧⌘D is “{title}”."
    if title.lower() in TITLES_OF_SEND:
        return Notice("unsure_window", message, "Close Mail’s compose windows and check again.")
    return Notice("bad_setting", message, f"If no compose window is open, set {setting} to that.")


def _title(item: str) -> str:
    return item.partition(" > ")[2]
