"""`python -m tests.support.short_sync BATCHES BATCH_SIZE`: a sync killed between two batches."""

import os
import signal
import sys

from mailspur.cli import main
from mailspur.index.writer import Writer
from mailspur.sync import message_pass, moves

if __name__ == "__main__":
    batches, message_pass.BATCH_SIZE = map(int, sys.argv[1:])
    moves.BATCH_SIZE = message_pass.BATCH_SIZE

    def or_die(write):
        def write_or_die(*arguments, **options):
            global batches
            if not batches:
                os.kill(os.getpid(), signal.SIGKILL)
            batches -= 1
            write(*arguments, **options)

        return write_or_die

    Writer.write_messages = or_die(Writer.write_messages)
    Writer.write_moves = or_die(Writer.write_moves)
    main(["sync"])
