# Finds a Python and hands it the arguments. Alfred's zsh sources this file, and Raycast runs it
# with /bin/sh. Once a Python is remembered, nothing here starts a process but the last line.

cache="${MAILSPUR_LAUNCHER_CACHE:-$alfred_workflow_cache}"

# Prints the real path of a usable interpreter. Apple's /usr/bin/python3 is a slow shim for another.
# The imports are of the compiled modules that a sync needs: after an update of macOS, some may no
# longer load.
resolve() {
  "$1" -I -c '
import hashlib, multiprocessing.connection, pyexpat, sqlite3, subprocess, sys, unicodedata, zlib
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
  if [ -n "$MAILSPUR_PYTHON" ]; then
    action=preferences effect=preferences title="Open Preferences"
    hint="Correct the Python setting, or leave it empty."
  else
    action=install-python effect=run title="Install Python"
    hint="Apple’s Command Line Tools include one."
  fi
  case "$1 $2" in
    "alfred screen")
      printf '{"items":[{"title":"%s","subtitle":"↩ %s. %s",' "$message" "$title" "$hint"
      printf '"icon":{"path":"icons/warning.png"},"arg":"",'
      printf '"variables":{"effect":"%s","command":"%s"}}]}' "$effect" "$action" ;;
    alfred*) printf '%s. %s' "$message" "$hint" ;;
    raycast*)
      printf '{"error":{"code":"no_python","message":"%s.","hint":"%s",' "$message" "$hint"
      printf '"remedies":[{"name":"%s","effect":"%s","title":"%s",' "$action" "$effect" "$title"
      printf '"icon":"save"}]}}' ;;
    *)
      hint="Run xcode-select --install in Terminal, or correct the Python setting."
      printf '{"version":1,"error":{"code":"no_python","message":"%s.","hint":"%s"}}' \
        "$message" "$hint" ;;
  esac
  exit 0
}

# Apple's installer declines when its tools are there already, and then their Python is unusable.
install_python() {
  xcode-select --install >/dev/null 2>&1 || open "https://www.python.org/downloads/macos/"
}

# These actions must work when there is no Python.
case "$1 $2 $3" in
  "alfred run install-python") install_python; exit 0 ;;
  "raycast run install-python") install_python; printf '{}'; exit 0 ;;
  "alfred run preferences")
    open "alfredpreferences://navigateto/workflows>workflow>$alfred_workflow_uid>userconfig"
    exit 0 ;;
esac

python=""
[ -r "$cache/python" ] && { IFS= read -r setting; IFS= read -r python; } <"$cache/python"
if [ ! -x "$python" ] || [ "$setting" != "$MAILSPUR_PYTHON" ]; then
  case "$MAILSPUR_PYTHON" in
    "") python=$(search_path) ;;
    "~/"*) python=$(resolve "$HOME/${MAILSPUR_PYTHON#??}") ;;
    *) python=$(resolve "$MAILSPUR_PYTHON") ;;
  esac
  [ -n "$python" ] || no_python "$@"
  {
    mkdir -p "$cache" && printf '%s\n%s\n' "$MAILSPUR_PYTHON" "$python" >"$cache/python"
  } 2>/dev/null
fi

# Apple's Python ships no bytecode for its own library, and whether it keeps any under -I is not
# documented. Given a folder, it does.
bytecode=""
case "$python" in */Developer/*) bytecode="-Xpycache_prefix=$cache/bytecode" ;; esac

export MAILSPUR_LAUNCHER_CACHE="$cache"
if [ -n "$setting_names" ] && [ "$1 $2" = "alfred screen" ]; then
  . ./client.zsh
fi
exec "$python" -I -S -X utf8 ${bytecode:+"$bytecode"} "${0%/*}/main.py" "$@"
