# Asks the resident process for one of Alfred's screens, using only what is built into zsh.
# launch.sh sources this file, and runs the request as a process of its own unless it exits.
# The protocol is described in launcher/resident/over_socket.py.
#
# Alfred's script sets `setting_names` and `variable_names`.
# launch.sh sets `cache`, `python` and `bytecode`.

# Succeeds if the reply arrives whole, and leaves it in `answer`.
exchange() {
  local connection chunk count missing key folder=$HOME/Library/Mail/Mailspur.noindex/resident
  # The socket and its key are behind macOS's guard, unless Alfred has no disk access to lend.
  if ! sysread key <$folder/key; then
    # With the access, a missing key only means that no process has started yet.
    true <$HOME/Library/Mail && return 1
    folder=$cache/resident
    sysread key <$folder/key || return
  fi
  # A socket's address is limited to 104 bytes, too few for a full path.
  cd -q -- "$folder" || return
  zsocket socket && connection=$REPLY
  cd -q -- "$OLDPWD"
  [[ -n $connection ]] || return

  trap '' PIPE
  print -rN -u $connection -- $(($# + 1)) "$key" "$@"
  # Bytes are counted, since each look at the end of a long text would cost zsh a pass over it.
  if sysread -i $connection -s 8 -t 2 missing && [[ $missing == <-> ]]; then
    while ((missing > 0)) && sysread -i $connection -s 65536 -t 2 -c count chunk; do
      answer+=$chunk
      missing=$((missing - count))
    done
  fi
  exec {connection}>&-
  [[ $missing == <0-0> ]] # The number zero, however many digits it has. An empty text is not.
}

ask_resident() {
  setopt local_options local_traps no_multibyte no_bg_nice
  zmodload zsh/net/socket zsh/system || return

  local name answer signature="$PWD $python"
  local -a fields
  for name in $setting_names; do signature+=" $name=${(P)name}"; done
  for name in $variable_names; do fields+=("$name=${(P)name}"); done
  fields=("$signature" "${fields[@]}" -- "$@")
  # More than a socket holds on macOS, 8 KB, would block for ever on a process that has hung.
  (( ${(c)#fields} < 8000 )) || return

  if exchange "${fields[@]}"; then
    [[ -n $answer ]] || return # It declined.
    syswrite -- "$answer"
    exit 0
  fi
  [[ $MAILSPUR_STAY_READY == 0 ]] && return
  # This keystroke first: two Pythons that start together slow each other down.
  "$python" -I -S -X utf8 $bytecode ./main.py alfred "$@"
  MAILSPUR_LAUNCHER_SIGNATURE=$signature "$python" -I -S -X utf8 $bytecode \
    ./main.py resident socket "$cache/resident" </dev/null >/dev/null &!
  exit 0
}

ask_resident "${@:2}" 2>/dev/null
