#!/bin/sh
set -eu
folder={folder}

check() {
  status=0
  for file in "$@"; do
    copy=$folder/${file##*/}
    if [ ! -f "$copy" ]; then
      printf '%s is missing.\n' "$copy"
      status=1
    elif ! diff -u --strip-trailing-cr "$copy" "$file"; then
      printf '%s is out of date.\n' "$copy"
      status=1
    fi
  done
  [ $status = 0 ] || printf 'To mend this: bazel run %s\n' {update}
  return $status
}

update() {
  destination=${BUILD_WORKSPACE_DIRECTORY:?start this with bazel run}/$folder
  for file in "$@"; do
    copy=$destination/${file##*/}
    if [ -e "$copy" ] && ! head -n 1 "$copy" | grep -q 'Code generated .*rho.* DO NOT EDIT'; then
      printf '%s was not generated, so nothing is written. Move it away first.\n' "$folder/${file##*/}" >&2
      return 1
    fi
  done
  mkdir -p "$destination"
  for file in "$@"; do
    copy=$destination/${file##*/}
    if ! cmp -s "$file" "$copy"; then
      cat "$file" >"$copy.new"
      mv "$copy.new" "$copy"
      printf 'wrote %s\n' "$folder/${file##*/}"
    fi
  done
}

{command} {files}
