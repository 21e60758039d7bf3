// Package crosslang_test holds the C, Go and Rho outputs and package dynamic to
// the encoder of package randschema, on random schemas.
//
//	go test ./tests/crosslang -schemas 200 -seed 1000
package crosslang_test

import (
	"cmp"
	"embed"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

var (
	schemaCount = flag.Uint64("schemas", 0, "how many random schemas to try; by default 12, or 5 under -short")
	firstSeed   = testenv.SeedFlag()
	keep        = flag.String("keep", "", "leave the schemas and their code in this folder, given by its absolute path")
)

//go:embed testdata
var testdata embed.FS

// batchSize is how many schemas share a program.
const batchSize = 25

// A batch is some samples, generated under one folder, and the trials of all their messages.
type batch struct {
	dir, rho string
	samples  []*sample
	trials   []trial
}

func TestMain(m *testing.M) {
	flag.Parse()
	// Any five seeds in a row have each of the options.
	usual := uint64(12)
	if testing.Short() {
		usual = 5
	}
	*schemaCount = cmp.Or(*schemaCount, usual)
	os.Exit(m.Run())
}

func TestRandomSchemas(t *testing.T) {
	t.Logf("to repeat this: go test ./tests/crosslang -seed %d -schemas %d", *firstSeed, *schemaCount)
	rho := testenv.Program(t, "rho/cmd/rho")
	for start, end := *firstSeed, *firstSeed+*schemaCount; start < end; start += batchSize {
		last := min(start+batchSize, end) - 1
		t.Run(fmt.Sprintf("%d-%d", start, last), func(t *testing.T) {
			t.Parallel()
			b := newBatch(t, rho, start, last)
			t.Run("C", b.testC)
			t.Run("C++", b.testHeaders)
			t.Run("Go", b.testGo)
			t.Run("GoLint", b.testGoLint)
			t.Run("Rho", b.testRho)
			t.Run("Python", b.testPython)
			t.Run("TypeScript", b.testTypeScript)
			t.Run("dynamic", func(t *testing.T) { check(t, b.trials, b.dynamicAnswers(t), namesThePath) })
			t.Run("format", b.testFormat)
		})
	}
}

func newBatch(t *testing.T, rho string, first, last uint64) *batch {
	b := &batch{dir: t.TempDir(), rho: rho}
	if *keep != "" {
		b.dir = filepath.Join(*keep, fmt.Sprint(first))
	}
	b.writeGoModule(t)
	testenv.Run(t, b.dir, rho, "protocol", "runtime", "--out", "runtime")
	messages := 0
	for seed := first; seed <= last; seed++ {
		s := newSample(seed)
		s.generate(t, rho, b.dir)
		b.samples = append(b.samples, s)
		for _, message := range s.messages() {
			b.trials = append(b.trials, s.trials(messages, message)...)
			messages++
		}
	}
	refused, invalid := 0, 0
	for _, trial := range b.trials {
		refused += bit(!trial.accepted)
		invalid += bit(rs.OutOfRange(trial.message, trial.before) != nil)
	}
	t.Logf("%d messages, %d trials, %d of them to be refused and %d out of range", messages, len(b.trials), refused, invalid)
	return b
}

// writeGoModule stands a copy of the shared runtime in for rules_rho, whose other requirements would need the network.
func (b *batch) writeGoModule(t *testing.T) {
	const ours = "github.com/rules-rho/rules_rho"
	files := map[string]string{
		"go.mod":           fmt.Sprintf("module %s\ngo 1.24\nrequire %s v0.0.0\nreplace %[2]s => ./rules_rho\n", goModule, ours),
		"rules_rho/go.mod": "module " + ours + "\ngo 1.24\n",
	}
	for _, name := range []string{"rhocodec/doc.go", "rhocodec/support.go", "rhorpc/support.go"} {
		text, err := os.ReadFile("../../rho/goruntime/" + name)
		if err != nil {
			t.Fatal(err)
		}
		files["rules_rho/rho/goruntime/"+name] = string(text)
	}
	testenv.WriteFiles(t, b.dir, files)
}

// copyDriver copies files of testdata into a folder of the batch. Go files end in .txt there, to keep Gazelle away.
func (b *batch) copyDriver(t *testing.T, folder string, names ...string) {
	for _, name := range names {
		text, err := testdata.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		testenv.WriteFiles(t, b.dir, map[string]string{folder + "/" + strings.TrimSuffix(filepath.Base(name), ".txt"): string(text)})
	}
}

// ask gives a driver the request of each trial, and returns its answers.
func (b *batch) ask(t *testing.T, emulator, program string, trials []trial) []string {
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), filepath.Join(b.dir, program))
	if words := strings.Fields(emulator); len(words) > 0 {
		cmd = exec.CommandContext(t.Context(), testenv.Tool(t, words[0]), append(words[1:], cmd.Path)...)
	}
	cmd.Dir, cmd.Stdin, cmd.Stderr = filepath.Join(b.dir, filepath.Dir(program)), strings.NewReader(requests(trials)), &complaints
	output, err := cmd.Output()
	answers := strings.Split(string(output), "\n")
	answers = answers[:len(answers)-1]
	if len(answers) < len(trials) {
		t.Fatalf("%s: the driver ended with %v\n%s", trials[len(answers)], err, &complaints)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	return answers
}

// check reports the first wrong answer for each sample.
func check(t *testing.T, trials []trial, answers []string, names naming) {
	var reported *sample
	for i, trial := range trials {
		if mistake := trial.judge(answers[i], names); mistake != "" && trial.sample != reported {
			reported = trial.sample
			t.Errorf("%s: %s", trial, mistake)
		}
	}
}
