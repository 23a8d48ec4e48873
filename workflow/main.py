"""Where both launchers enter the backend: `main.py FRONT_END ARGUMENT...`. Compiled at every run, so short."""

import sys

if __name__ == "__main__":
    sys.path.insert(0, library := f"{__file__.rpartition('/')[0]}/lib")
    __import__("bytecode").install(library)
    __import__(f"mailspur.frontends.{sys.argv[1]}", fromlist=["main"]).main(sys.argv[2:])
