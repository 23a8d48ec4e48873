"""Handing work to Mail and to macOS."""
