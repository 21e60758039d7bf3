# shellcheck shell=bash
# What the set-up scripts share.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/rules_rho
mkdir -p "$cache"

# have PROGRAM... succeeds if all of them are on PATH.
have() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null || return 1
  done
}

say() {
  echo "${0##*/}: $*" >&2
}

# once DIR KEY COMMAND... fills DIR by running COMMAND, unless that has already
# succeeded for this KEY. Callers that arrive meanwhile wait.
once() {
  local dir=$1 key=$2
  shift 2
  (
    flock 9
    if [[ ! -f $dir.done || $(<"$dir.done") != "$key" ]]; then
      rm -rf "$dir" "$dir.done"
      "$@" >&2
      echo "$key" >"$dir.done"
    fi
  ) 9>"$dir.lock"
}
