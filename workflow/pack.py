"""Builds what the launchers install: `python -m workflow.pack alfred`."""

from __future__ import annotations

import hashlib
import plistlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from workflow.alfred.graph import info_plist

ROOT = Path(__file__).resolve().parent.parent
_REQUIREMENTS = ROOT / "workflow/requirements.txt"
_LEFT_OUT = shutil.ignore_patterns("__pycache__", "bin", "RECORD", "direct_url.json", "demo", "mcp")


def copy_backend(destination: Path) -> None:
    shutil.copytree(_libraries(), destination / "lib", ignore=_LEFT_OUT)
    shutil.copytree(ROOT / "backend/mailspur", destination / "lib/mailspur", ignore=_LEFT_OUT)
    for path in ("workflow/launch.sh", "workflow/main.py", "LICENSE"):
        shutil.copy(ROOT / path, destination)


def pack_alfred(archive: Path = ROOT / "dist/Mailspur.alfredworkflow") -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copy_backend(folder)
        shutil.copytree(ROOT / "icons/png", folder / "icons")
        (folder / "icons/icon.png").rename(folder / "icon.png")
        (folder / "info.plist").write_bytes(plistlib.dumps(info_plist()))
        archive.parent.mkdir(exist_ok=True)
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as bundle:
            for path in sorted(filter(Path.is_file, folder.rglob("*"))):
                path.touch()  # Apple's Python would run cached bytecode for a file of the same size and date.
                bundle.write(path, path.relative_to(folder))
    return archive


def _libraries() -> Path:
    """Wheels for any platform only: Gatekeeper blocks compiled modules in a downloaded workflow."""
    folder = ROOT / "build" / f"libraries-{hashlib.sha256(_REQUIREMENTS.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        options = [
            "--quiet",
            "--no-compile",
            "--no-warn-conflicts",
            "--only-binary=:all:",
            "--platform=any",
            "--python-version=3.9",
        ]
        target = ["--target", f"{folder}.part", "--upgrade", "--requirement", str(_REQUIREMENTS)]
        subprocess.run([sys.executable, "-m", "pip", "install", *options, *target], check=True)
        Path(f"{folder}.part").rename(folder)
    return folder


if __name__ == "__main__":
    print({"alfred": pack_alfred}[sys.argv[1]]().relative_to(ROOT))
