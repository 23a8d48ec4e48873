"""Whether macOS really keeps other programs, and Time Machine, out of the guarded folder."""

from __future__ import annotations

from mailspur.applemail.checks import Verdict
from mailspur.doctor.diagnosis import Caution, Diagnosis, needs_a_mac, not_tested
from mailspur.sync import guarding
from mailspur.system import places
from mailspur.system.places import IndexState

_BACKUPS = "Time Machine"


def holds(found: Diagnosis) -> str:
    if places.state() is IndexState.OPEN:
        return "not used for the index, which you keep open: any program that you run can read it"
    if not places.has_disk_access():
        raise not_tested("Mail’s files must first be readable.")
    places.make_guarded_folder()
    findings = guarding.verify()

    if findings.is_out_of_backups:
        found.add_pass(_BACKUPS, "the guarded folder is left out of backups")
    elif findings.is_out_of_backups is None:
        found.add_problem(_BACKUPS, Verdict.WARN, needs_a_mac())
    else:
        found.add_problem(_BACKUPS, Verdict.WARN, guarding.in_backups())

    if findings.is_closed is False:
        raise guarding.not_guarded()
    if places.state() is not IndexState.GUARDED:
        raise Caution("stale", guarding.summary(), "")
    if findings.is_closed is None:
        hint = f"An app without Full Disk Access must be unable to open {places.guarded_folder()}."
        raise Caution("not_tested", "Not verified.", hint)
    return f"a program without Full Disk Access could not read in {places.guarded_folder()}"
