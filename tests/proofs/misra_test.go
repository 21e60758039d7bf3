package proofs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A deviation is a rule that one part of the code, "runtime" or "generated", may break.
type deviation struct{ rule, part string }

var deviationRow = regexp.MustCompile(`(?m)^\| (\d+\.\d+(?:, \d+\.\d+)*) \| (Runtime|Generated|Both) \| \S`)

// listedDeviations reads them from the manual, which is their one list.
func listedDeviations(t *testing.T) map[deviation]bool {
	listed, rules := map[deviation]bool{}, map[string]bool{}
	for _, row := range deviationRow.FindAllStringSubmatch(read(t, os.DirFS("../../docs"), "assurance.md"), -1) {
		for rule := range strings.SplitSeq(row[1], ", ") {
			if rules[rule] {
				t.Errorf("rule %s is listed twice", rule)
			}
			rules[rule] = true
			if row[2] != "Generated" {
				listed[deviation{rule, "runtime"}] = true
			}
			if row[2] != "Runtime" {
				listed[deviation{rule, "generated"}] = true
			}
		}
	}
	return listed
}

type finding struct {
	deviation
	place string
}

// misra runs the addon. Anything else that cppcheck says, such as that it could not read a file, fails the test.
func misra(t *testing.T, project string, paths ...string) (findings []finding) {
	t.Helper()
	cppcheck := installed(t, "cppcheck", "micromamba")
	cmd := exec.CommandContext(t.Context(), cppcheck, append([]string{
		"--quiet", "--addon=misra", "--enable=style", "--std=c99", "--platform=arm32-wchar_t4", "--include=cppcheck.h", "--max-configs=1",
		"-DNDEBUG", "-Irho/include", "--suppress=*:cppcheck.h", "--output-file=findings",
		"--suppress=misra-config:protocol/protocol_bus.c", // It cannot work out the size of the static buffer.
		"--template={id}\t{severity}\t{file}\t{line}\t{message}",
	}, paths...)...)
	cmd.Dir = project
	cmd.Env = append(cmd.Environ(), "PATH="+filepath.Dir(cppcheck)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if said := testenv.Output(t, cmd); said != "" {
		t.Fatal(said)
	}
	for line := range strings.Lines(read(t, os.DirFS(project), "findings")) {
		fields := strings.Split(line, "\t")
		rule, isMISRA := strings.CutPrefix(fields[0], "misra-c2012-")
		if !isMISRA {
			if len(fields) < 2 || fields[1] != "style" {
				t.Error(line)
			}
			continue
		}
		part := "generated"
		if strings.HasPrefix(fields[2], "rho/") {
			part = "runtime"
		}
		findings = append(findings, finding{deviation{rule, part}, fields[2] + ":" + fields[3]})
	}
	return findings
}

func TestEveryMISRAFindingIsAListedDeviation(t *testing.T) {
	t.Parallel()
	findings := misra(t, newProject(t), "rho/src", "protocol")
	if !testing.Short() {
		findings = append(findings, misra(t, newProject(t, "--c-optimize", "size", "--c-buffers", "static", "--c-layout", "aligned"), "protocol")...)
	}
	listed, counts := listedDeviations(t), map[deviation]int{}
	for _, f := range findings {
		if counts[f.deviation]++; !listed[f.deviation] && counts[f.deviation] <= 5 {
			t.Errorf("%s breaks rule %s: mend it, or list a deviation in docs/assurance.md", f.place, f.rule)
		}
	}
	t.Logf("%d findings: %v", len(findings), counts)
	for d := range listed {
		if counts[d] == 0 && !testing.Short() {
			t.Errorf("the %s code keeps rule %s, so docs/assurance.md need not list it", d.part, d.rule)
		}
	}
}

func TestMISRAFindsAPlantedGoto(t *testing.T) {
	t.Parallel()
	planted := bug{"rho/src/crc32.c", "    crc = ~crc;", "    goto start;\nstart:\n    crc = ~crc;"}
	gotos := deviation{"15.1", "runtime"}
	for _, f := range misra(t, planted.plant(t, newProject(t)), planted.file) {
		if f.deviation == gotos && !listedDeviations(t)[gotos] {
			return
		}
	}
	t.Error("the goto would pass")
}
