"""Where both launchers enter the backend: `main.py FRONT_END ARGUMENT...`."""

import atexit
import gc
import importlib
import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "lib"))
    front_end, *arguments = sys.argv[1:]
    if front_end != "cli":
        # Most of their objects come from imports, or are remembered, and are no garbage.
        gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Or Python would search every object for garbage as it ends.
    module = "cli" if front_end == "cli" else f"launcher.{front_end}"
    importlib.import_module(f"mailspur.{module}").main(arguments)
