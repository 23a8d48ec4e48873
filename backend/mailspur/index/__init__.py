"""The index: its format, the one path that writes it, and what it can say of itself."""
