"""notmuch, mu and apple-mail-mcp beside Mailspur, on the same messages. They are only run, as their users would."""

import re
import shutil
import subprocess
import sys

from mailspur.frontends.alfred.results import PAGE
from tests.benchmarks import corpus, scale
from tests.benchmarks.keystrokes import percentiles, replay

_APPLE_MAIL_MCP = "apple-mail-mcp==0.5.0"
_ROWS = str(PAGE)


def report(bench):
    missing = [program for program in ("notmuch", "mu") if not shutil.which(program)]
    if missing:
        sys.exit(f"Install {' and '.join(missing)} first (Debian: notmuch, maildir-utils).")
    maildir, peer = _maildir(bench.folder), _apple_mail_mcp()
    indexes = {name: bench.folder / f".{name}" for name in ("notmuch", "mu", "apple-mail-mcp")}
    for folder in indexes.values():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    (bench.folder / ".notmuch-config").write_text(f"[database]\npath={indexes['notmuch']}\nmail_root={maildir}\n")
    mu_home = f"--muhome={indexes['mu']}"
    bench.run(["mu", "init", mu_home, f"--maildir={maildir}"])

    builds = {"mailspur": scale.build(bench)[0]}
    for name, command in {
        "notmuch": ["notmuch", "new"],
        "mu": ["mu", "index", mu_home],
        "apple-mail-mcp": [peer, "index"],
    }.items():
        builds[name], output = bench.run(command)
        assert re.search(rf"\b{bench.size}\b", output.decode().replace(",", "")), f"{name} missed messages: {output}"
    bench.sync()
    sizes = {name: sum(path.stat().st_size for path in folder.rglob("*")) for name, folder in indexes.items()}
    sizes["mailspur"] = scale.index_bytes(bench)

    def started(*command):
        """Through the shell, as Alfred would start it, with the last word as a prefix."""
        return lambda query: ["zsh", "--no-rcs", "-c", 'exec "$@"', "script", *command, *_with_wildcard(query)]

    rivals = {
        "notmuch": started("notmuch", "search", "--format=json", f"--limit={_ROWS}"),
        "mu": started("mu", "find", mu_home, "--format=json", "-n", _ROWS, "--sortfield=date", "--reverse"),
    }
    queries = list(replay(30, operators=False))
    times = bench.race(queries, rivals)
    for name, command in rivals.items():
        assert b"linux" in bench.run(command("linu"))[1].lower(), f"{name} finds nothing"

    print(f"{len(queries)} keystrokes; empty interpreter p50 {percentiles(times['empty'])[0] * 1e3:.1f} ms")
    print(f"{'':16}{'p50 ms':>9}{'p95 ms':>9}{'build s':>9}{'index MB':>10}")
    for name, seconds in builds.items():
        keystrokes = "".join(f"{value * 1e3:9.1f}" for value in percentiles(times[name])) if name in times else ""
        print(f"{name:16}{keystrokes:18}{seconds:9.1f}{sizes[name] / 1e6:10.0f}")


def _with_wildcard(query):
    return (query if query.endswith(" ") else f"{query}*").split()


def _maildir(folder):
    maildir = folder / "maildir"
    if not (maildir / "new").exists():
        (maildir / "cur").mkdir(parents=True, exist_ok=True)
        for path in (folder / "Library/Mail").rglob("*.emlx"):
            count, _, rest = path.read_bytes().partition(b"\n")
            (maildir / "cur" / f"{path.name.partition('.')[0]}.bench:2,S").write_bytes(rest[: int(count)])
        for name in ("tmp", "new"):
            (maildir / name).mkdir(exist_ok=True)
    return maildir


def _apple_mail_mcp():
    environment = corpus.FOLDER / "peer"
    if not (environment / "bin/apple-mail-mcp").exists():
        subprocess.run(["python3", "-m", "venv", environment], check=True)  # It needs Python 3.11 or later.
        subprocess.run([environment / "bin/pip", "install", "--quiet", _APPLE_MAIL_MCP], check=True)
    return str(environment / "bin/apple-mail-mcp")
