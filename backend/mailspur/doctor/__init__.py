"""Checking, on the user's own Mac, what Mailspur relies on. No mail is changed or sent."""

from mailspur.doctor.probes import Diagnosis, diagnose  # MOVED


def public_report(diagnosis: Diagnosis) -> str:  # TEMPORARY: use diagnosis.report
    return diagnosis.report
