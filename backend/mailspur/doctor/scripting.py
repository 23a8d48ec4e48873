"""Probes of the scripts, and of what macOS lets them do with Mail."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from mailspur import settings
from mailspur.doctor.findings import (
    REPORT_IT,
    Finding,
    MenuItems,
    Probing,
    needs_a_mac,
    not_tested,
)
from mailspur.documents import macos
from mailspur.drafts.deliver import TITLES_OF_SEND, send_again_titles
from mailspur.errors import (
    BadSettingError,
    MailNotRunningError,
    MailspurError,
    Notice,
    NotMacOSError,
)
from mailspur.handoff import apps

SCRIPTS = [*sorted(apps.SCRIPTS.glob("*.applescript")), *sorted(macos.SCRIPTS.glob("*.js"))]
_ACCESSIBILITY = "Accessibility"
_SEND_AGAIN = "Send Again"
_HAS_SHORTCUT = "\tshift-command-D"  # How the script marks the item that is Send Again or Send.


def compiles(script: Path) -> Probing:
    if not shutil.which("osacompile"):
        raise needs_a_mac()
    compile_script = macos.compile_script if script.suffix == ".js" else apps.compile_script
    with tempfile.TemporaryDirectory() as scratch:
        objection = compile_script(script, Path(scratch, "compiled.scpt"))
    if objection:
        raise MailspurError("script_error", f"It does not compile: {objection}", REPORT_IT)
    yield "compiles"


def permissions() -> Probing:
    """Automation, and then Accessibility and Send Again, each of which needs the one before."""
    app = settings.responsible_app()
    try:
        lines = _read_menus()
    except MailspurError as error:
        if error.code != "no_accessibility":
            for name in (_ACCESSIBILITY, _SEND_AGAIN):
                yield Finding.problem(name, not_tested("Automation must pass first."))
            raise
        # Only System Events can give this refusal, and the script asks Mail before it.
        yield Finding.problem(_ACCESSIBILITY, error)
        yield Finding.problem(_SEND_AGAIN, not_tested("Accessibility must pass first."))
    else:
        yield MenuItems([line.removesuffix(_HAS_SHORTCUT) for line in lines])
        yield Finding.passed(_ACCESSIBILITY, f"{app} may use Mail’s menus")
        yield _send_again(lines)
    yield f"{app} may control Mail and System Events"


def _read_menus() -> list[str]:
    try:
        return apps.run_script("permissions").splitlines()
    except NotMacOSError:
        raise needs_a_mac() from None
    except MailNotRunningError:
        raise not_tested("Mail is not running. Open it, then check again.") from None


def _send_again(lines: list[str]) -> Finding:
    setting = settings.SEND_AGAIN.called()
    wanted = {title.lower() for title in send_again_titles()}
    if wanted & TITLES_OF_SEND:
        problem = BadSettingError(f"{setting} has the title of Send.", "Take that one out.")
        return Finding.problem(_SEND_AGAIN, problem)
    for line in lines:
        if _title(line).lower() in wanted:
            return Finding.passed(_SEND_AGAIN, line.removesuffix(_HAS_SHORTCUT))
    return Finding.problem(_SEND_AGAIN, _not_in_menus(lines, setting))


def _not_in_menus(lines: list[str], setting: str) -> Notice:
    with_shortcut = [line for line in lines if line.endswith(_HAS_SHORTCUT)]
    if not with_shortcut:
        hint = f"Find the item of Mail’s Message menu that sends again, and set {setting} to it."
        return BadSettingError("Not in the menus.", hint)
    title = _title(with_shortcut[0])
    message = f"Not in the menus; ⇧⌘D is “{title}”."
    if title.lower() in TITLES_OF_SEND:
        return Notice("unsure_window", message, "Close Mail’s compose windows and check again.")
    return BadSettingError(message, f"If no compose window is open, set {setting} to that.")


def _title(line: str) -> str:
    return line.removesuffix(_HAS_SHORTCUT).partition(" > ")[2]
