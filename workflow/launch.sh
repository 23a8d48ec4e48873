# Finds a Python and hands it the arguments. Alfred's zsh sources this file; Raycast runs it with /bin/sh.
# Once a Python is remembered, nothing here starts a process but the last line.

cache="${MAILSPUR_LAUNCHER_CACHE:-$alfred_workflow_cache}"

# Prints the real path of a usable interpreter. Apple's /usr/bin/python3 is a slow shim for another.
resolve() {
  "$1" -I -c '
import sqlite3, sys
assert sys.version_info >= (3, 9) and sqlite3.sqlite_version_info >= (3, 39)
sqlite3.connect(":memory:").execute("CREATE VIRTUAL TABLE t USING fts5(c)")
print(sys.executable)' 2>/dev/null
}

search_path() {
  folders="$PATH:"
  while [ -n "$folders" ]; do
    candidate="${folders%%:*}/python3"
    folders="${folders#*:}"
    # Without the developer tools, Apple's shim opens an installation dialog.
    if [ "$candidate" = /usr/bin/python3 ] && command -v xcode-select >/dev/null; then
      xcode-select -p >/dev/null 2>&1 || continue
    fi
    [ -x "$candidate" ] && resolve "$candidate" && return
  done
}

no_python() {
  message="Mailspur needs Python 3.9 or later"
  hint="Run xcode-select --install in Terminal, or correct the Python setting."
  case "$1 $2" in
    "alfred screen")
      printf '{"items":[{"title":"%s","subtitle":"%s","valid":false,"icon":{"path":"icons/warning.png"},' \
        "$message" "$hint"
      printf '"text":{"copy":"xcode-select --install"}}]}' ;;
    alfred*) printf '%s. %s' "$message" "$hint" ;;
    *) printf '{"version":1,"error":{"code":"no_python","message":"%s.","hint":"%s"}}' "$message" "$hint" ;;
  esac
  exit 0
}

python=""
[ -r "$cache/python" ] && { IFS= read -r setting; IFS= read -r python; } <"$cache/python"
if [ ! -x "$python" ] || [ "$setting" != "$MAILSPUR_PYTHON" ]; then
  case "$MAILSPUR_PYTHON" in
    "") python=$(search_path) ;;
    "~/"*) python=$(resolve "$HOME/${MAILSPUR_PYTHON#??}") ;;
    *) python=$(resolve "$MAILSPUR_PYTHON") ;;
  esac
  [ -n "$python" ] || no_python "$@"
  { mkdir -p "$cache" && printf '%s\n%s\n' "$MAILSPUR_PYTHON" "$python" >"$cache/python"; } 2>/dev/null
fi

export MAILSPUR_LAUNCHER_CACHE="$cache"
exec "$python" -I -S -X utf8 "${0%/*}/main.py" "$@"
