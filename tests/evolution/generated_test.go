package evolution_test

import (
	"bufio"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

// A driver reads lines of a message's number and inputs in hex. It answers each with "refused", or with hex and any JSON.
var (
	//go:embed testdata/driver.c
	cDriver string
	//go:embed testdata/driver.h
	cDriverHeader string
	//go:embed testdata/driver.go.txt
	goDriver string
)

// testGenerated builds both versions of a few long histories into one C program and one Go program.
func (l *lab) testGenerated(t *testing.T) {
	b := batch{dir: t.TempDir(), numbers: map[*rs.Type]int{}}
	var histories []*history
	for seed := *firstSeed; len(histories) < max(2, min(*rounds/2, 20)); seed++ {
		h := newHistory(seed, "generated")
		// One namespace is one folder of code.
		if len(h.after.Namespaces) > 1 || !h.growEveryWay() {
			continue
		}
		if findings, valid := l.judge(t, h); findings != "" {
			t.Fatalf("%s: breaking refuses it:\n%s", h, findings)
		} else if valid {
			b.add(t, l.rho, h.before, fmt.Sprint("old", seed))
			b.add(t, l.rho, h.after, fmt.Sprint("new", seed))
			histories = append(histories, h)
		}
	}
	programs := map[string]program{"C": b.buildC(t), "Go": b.buildGo(t)}
	for _, h := range histories {
		for _, pair := range [][2]string{{"C", "Go"}, {"Go", "C"}, {"C", "C"}, {"Go", "Go"}} {
			if err := h.exchange(programs[pair[0]], programs[pair[1]]); err != nil {
				t.Errorf("%s, with old %s and new %s: %v", h, pair[0], pair[1], err)
			}
		}
	}
}

// growEveryWay returns false unless each of the edits that add to the wire can be made.
func (h *history) growEveryWay() bool {
	for _, e := range edits {
		if e.grows && !h.apply(e) {
			return false
		}
	}
	h.makeSafeEdits(20)
	return true
}

// A batch gathers generated code, and the tables by which the drivers reach its messages.
type batch struct {
	dir                   string
	numbers               map[*rs.Type]int
	cFiles                []string
	goImports, goMessages string
}

func (b *batch) add(t *testing.T, rho string, v *version, name string) {
	testenv.Run(t, b.dir, rho, "protocol", "generate", "--c-prefix", name+"_", "--out", "c/"+name, v.root())
	testenv.Run(t, b.dir, rho, "protocol", "generate", "--target", "go", "--package", name, "--out", name, v.root())
	relays := "#include \"protocol.c\"\n#include \"../driver.h\"\n"
	b.goImports += fmt.Sprintf("import %q\n", "evolution.test/"+name)
	for _, message := range v.Types(rs.Message) {
		relays += fmt.Sprintf("RELAY(%d, %s_%s, %d)\n", len(b.numbers), name, message.Name, message.Size())
		b.goMessages += fmt.Sprintf("new(%s.%s),\n", name, rs.Pascal(message.Name))
		b.numbers[message] = len(b.numbers)
	}
	b.cFiles = append(b.cFiles, "c/"+name+"/relays.c")
	testenv.WriteFiles(t, b.dir, map[string]string{b.cFiles[len(b.cFiles)-1]: relays})
}

func (b *batch) buildC(t *testing.T) program {
	testenv.WriteFiles(t, b.dir, map[string]string{"c/driver.c": cDriver, "c/driver.h": cDriverHeader})
	testenv.Run(t, b.dir, "gcc", slices.Concat([]string{"-std=gnu99", "-Wno-deprecated-declarations", "-o", "c/driver", "c/driver.c"}, b.cFiles)...)
	return b.start(t, "c/driver")
}

func (b *batch) buildGo(t *testing.T) program {
	testenv.WriteFiles(t, b.dir, map[string]string{
		"go.mod":    "module evolution.test\n\ngo 1.24\n",
		"driver.go": goDriver,
		"table.go":  "package main\n" + b.goImports + "var messages = []message{\n" + b.goMessages + "}\n",
	})
	testenv.Run(t, b.dir, "go", "build", "-gcflags=evolution.test/...=-N -l -dwarf=false", "-ldflags=-s -w", "-o", "driver", ".")
	return b.start(t, "driver")
}

func (b *batch) start(t *testing.T, driver string) program {
	cmd := exec.CommandContext(t.Context(), filepath.Join(b.dir, driver))
	requests, errIn := cmd.StdinPipe()
	output, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	answers := bufio.NewReader(output)
	return func(message *rs.Type, inputs ...[]byte) (wire, text []byte, err error) {
		request := fmt.Sprint(b.numbers[message])
		for _, input := range inputs {
			request += fmt.Sprintf(" %x", input)
		}
		_, errWrite := fmt.Fprintln(requests, request)
		answer, errRead := answers.ReadString('\n')
		if err := errors.Join(errWrite, errRead); err != nil {
			t.Fatalf("%s ended at %s: %v", driver, request, err)
		}
		digits, json, hasJSON := strings.Cut(strings.TrimSpace(answer), " ")
		if wire, err = hex.DecodeString(digits); err != nil {
			return nil, nil, errors.New(answer)
		} else if hasJSON {
			text = []byte(json)
		}
		return wire, text, nil
	}
}
