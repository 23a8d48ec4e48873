"""Reading what a program has written to a pseudo-terminal."""

import os
import select


def shown_on(screen):
    """It arrives in pieces, and a moment after it was written."""
    shown = b""
    while select.select([screen], [], [], 0.5)[0]:
        shown += os.read(screen, 4096)
    return shown.decode()
