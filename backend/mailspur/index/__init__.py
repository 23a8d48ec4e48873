"""The index: its format, the two ways to write a message to it, and all SQL."""
