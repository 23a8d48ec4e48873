"""The signature that the user has chosen for an account, in Mail's settings."""

from __future__ import annotations

from pathlib import Path

from mailspur.applemail import access, layout

# Beside the mail folder, in ~/Library.
_PREFERENCES = "Containers/com.apple.mail/Data/Library/Preferences/com.apple.mail.plist"
_NONE_IS_USED = ("none", "nosignature")


def chosen_signature(mail_root: Path, account_id: str) -> bytes | None:
    """A MIME message, with HTML and its pictures."""
    try:
        preferences = layout.read_plist(mail_root.parent / _PREFERENCES)
        method = preferences.get("SignatureSelectionMethods", {}).get(account_id, "")
        chosen = preferences.get("SignaturesSelected", {}).get(account_id)
        if not chosen or str(method).lower() in _NONE_IS_USED:
            return None
        folder = layout.live_folder(mail_root) / "MailData/Signatures"
        name = f"{chosen}.mailsignature"
        return (folder / name).read_bytes() if name in layout.list_folder(folder) else None
    except OSError as error:
        raise access.explain(error) from error
