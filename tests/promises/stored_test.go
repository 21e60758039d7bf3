package promises_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
)

// protocol runs a command, and returns its standard output and its status.
func protocol(t *testing.T, rho, input string, args ...string) (output string, status int) {
	cmd := exec.CommandContext(t.Context(), rho, append([]string{"protocol"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), new(strings.Builder)
	out, err := cmd.Output()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	t.Log(args, cmd.Stderr)
	return string(out), cmd.ProcessState.ExitCode()
}

func TestDescriptor(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	eachRelease(t, func(t *testing.T, r release) {
		today := testenv.Run(t, "", rho, "protocol", "describe", "--json", r.path("schema"))
		descriptor := r.recorded(t, "wire.json", func() string { return today })
		if diff := testtext.Diff(read(t, descriptor), today); diff != "" {
			t.Errorf("the same schema has another descriptor (-release +today):\n%s", diff)
		}

		// Each edit shows that another part of the descriptor was read.
		var verdicts []string
		for _, edit := range lines(read(t, r.path("edits.txt"))) {
			from, to, _ := strings.Cut(edit, " -> ")
			dir := t.TempDir()
			for _, name := range filesUnder(t, r.path("schema"), "*.rho") {
				testenv.WriteFiles(t, dir, map[string]string{name: strings.ReplaceAll(read(t, filepath.Join(r.path("schema"), name)), from, to)})
			}
			testenv.Run(t, "", rho, "protocol", "check", dir)
			_, all := protocol(t, rho, "", "breaking", "--against", descriptor, dir)
			_, wire := protocol(t, rho, "", "breaking", "--against", descriptor, dir, "--wire-only")
			verdicts = append(verdicts, fmt.Sprintf("%s: status %d, and %d with --wire-only", edit, all, wire))
		}
		r.stillOffers(t, "verdicts.txt", verdicts)
	})
}

func TestCapture(t *testing.T) {
	rho := testenv.Program(t, "rho/cmd/rho")
	eachRelease(t, func(t *testing.T, r release) {
		// TestPrograms records the capture. The cut adds a frame that never ends.
		capture := read(t, r.path("recorded/capture.bin"))
		output, status := protocol(t, rho, capture+capture[:20], "decode", "--frame", "--json", "--schema", r.path("schema"))
		if status != 1 {
			t.Errorf("a capture with damage gave the status %d", status)
		}
		want, got := records(t, read(t, r.recorded(t, "capture.jsonl", func() string { return output }))), records(t, output)
		// A record may gain keys.
		for i, record := range got[:min(len(want), len(got))] {
			maps.DeleteFunc(record, func(key string, _ any) bool { return want[i][key] == nil })
		}
		if diff := testtext.Diff(want, got); diff != "" {
			t.Errorf("the capture reads otherwise (-release +today):\n%s", diff)
		}
	})
}

// records reads JSON lines. The wording of an error is not promised.
func records(t *testing.T, text string) (all []map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for decoder.More() {
		var record map[string]any
		if err := decoder.Decode(&record); err != nil {
			t.Fatal(err)
		}
		if record["error"] != nil {
			record["error"] = true
		}
		all = append(all, record)
	}
	return all
}
