# shellcheck shell=bash
# Runs the steps of .ci/run, several at once if need be, and counts what they report.

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
: >"$results/tally"

# count_go LOG adds the top-level tests of `go test -v` to the step's counts. Skips count at any depth.
# Under Bazel a line begins with a control character, and subtests are not indented.
count_go() {
  ((passed += $(grep -acE '^.?--- PASS: [^/]+$' "$1"), failed += $(grep -acE '^.?--- FAIL: [^/]+$' "$1")))
  ((skipped += $(grep -acE '^.? *--- SKIP' "$1")))
  grep -aE '^.? *--- SKIP' "$1"
  if grep -aq 'no tests to run' "$1"; then
    echo "$2 had no tests to run"
    ((failed += 1))
  fi
}

# count_bazel LOG counts the tests in each Go target's log, and any other target as one.
count_bazel() {
  local target verdict target_log before failed_before
  while read -r target verdict; do
    target_log=bazel-testlogs/${target/://}/test.log before=$((passed + failed + skipped)) failed_before=$failed
    [[ $verdict != *" in "* || ! -f $target_log ]] || count_go "$target_log" "$target"
    case $verdict in
      *PASSED*) ((passed + failed + skipped > before)) || ((passed += 1)) ;;
      SKIPPED) ((skipped += 1)) ;;
      *) ((failed > failed_before)) || ((failed += 1)) ;;
    esac
  done < <(grep -aE '^//[^ ]+ +(\(cached\) )?(PASSED|FAILED|TIMEOUT|NO STATUS|SKIPPED)' "$1")
}

# count_one is for a step that has no tests, such as the linters.
count_one() {
  ((status != 0)) || passed=1
}

# step COUNTER COMMAND... fails if the command does, or if nothing passed.
step() {
  local counter=$1 start=$SECONDS log status passed=0 failed=0 skipped=0
  shift
  log=$(mktemp -p "$results")
  "$@" >"$log" 2>&1
  status=$?
  {
    echo "== $*"
    "$counter" "$log" "a package"
    if ((failed == 0 && (status != 0 || passed == 0))); then
      ((status != 0)) || echo "this step ran no test"
      failed=1
    fi
    if ((failed == 0)); then
      grep -aE '^ok |^//.* PASSED in ' "$log"
    else
      grep -avE '^.?=== |^.? *--- PASS' "$log"
    fi
    echo "== exit $status after $((SECONDS - start)) s, with $passed passes and $failed failures"
  } >"$log.report"
  flock "$results/tally" cat "$log.report"
  echo "$passed $failed $skipped" >>"$results/tally"
}

check() { step count_one "$@"; }
tests() { step count_go "$@"; }
bazel_test() { step count_bazel ./bazelw test "$@"; }

# together FUNCTION... runs them at once. One that is cut short counts as a failure.
together() {
  local lane lanes=()
  for lane in "$@"; do
    ("$lane"; exit 0) &
    lanes+=($!)
  done
  for lane in "${lanes[@]}"; do
    wait "$lane" || echo "0 1 0" >>"$results/tally"
  done
}

# finish prints the last line, and fails if anything did.
finish() {
  awk '{ passed += $1; failed += $2; skipped += $3 }
    END {
      if (skipped) print skipped " skipped, which the next line leaves out"
      print passed + 0 " passed, " failed + 0 " failed"
      exit failed > 0
    }' "$results/tally"
}
