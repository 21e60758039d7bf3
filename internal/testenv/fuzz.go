package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// FuzzRounds fuzzes code that no coverage guides, such as Python's. It runs the round of seed 1, which returns
// how many inputs it tried. If RHO_FUZZ_SECONDS is set, it goes on to further seeds for that long.
func FuzzRounds(t testing.TB, round func(seed uint64) (inputs int)) {
	t.Helper()
	seconds, _ := strconv.Atoi(os.Getenv("RHO_FUZZ_SECONDS"))
	end, inputs, seed := time.Now().Add(time.Duration(seconds)*time.Second), 0, uint64(0)
	defer func() { t.Logf("Done %d inputs, and the last seed was %d", inputs, seed) }()
	for seed == 0 || time.Now().Before(end) && !t.Failed() {
		seed++
		inputs += round(seed)
	}
}

// FuzzC builds a libFuzzer target from Clang's arguments, under the sanitizers, and replays
// the seeds. If RHO_FUZZ_SECONDS is set, it goes on to fuzz for that long.
func FuzzC(t testing.TB, seeds [][]byte, args ...string) {
	t.Helper()
	fuzzer, corpus := filepath.Join(t.TempDir(), "fuzzer"), t.TempDir()
	flags := []string{"-g", "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all", "-o", fuzzer}
	Run(t, "", "clang", slices.Concat(StrictC(), flags, args)...)
	for i, seed := range seeds {
		WriteFiles(t, corpus, map[string]string{strconv.Itoa(i): string(seed)})
	}
	limit := "-runs=0"
	if seconds := os.Getenv("RHO_FUZZ_SECONDS"); seconds != "" {
		limit = "-max_total_time=" + seconds
	}
	cmd := exec.CommandContext(t.Context(), fuzzer, limit, ".")
	cmd.Dir = corpus
	report, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, report)
	}
	lines := strings.Split(strings.TrimSpace(string(report)), "\n")
	t.Log(lines[len(lines)-1])
}
