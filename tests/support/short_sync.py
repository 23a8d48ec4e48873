"""`python -m tests.support.short_sync BATCHES BATCH_SIZE`: a sync killed after so many batches."""

import os
import signal
import sys

from mailspur.cli import main
from mailspur.index.writer import Writer
from mailspur.sync import message_pass

if __name__ == "__main__":
    batches, message_pass.BATCH_SIZE = map(int, sys.argv[1:])
    message_pass.MOVES_A_TRANSACTION = message_pass.MOST_IN_A_TRANSACTION = message_pass.BATCH_SIZE
    note_remaining = Writer.note_remaining  # Each transaction of the message pass ends with it.

    def note_or_die(index, count):
        global batches
        if not batches:
            os.kill(os.getpid(), signal.SIGKILL)
        batches -= 1
        note_remaining(index, count)

    Writer.note_remaining = note_or_die
    main(["sync"])
