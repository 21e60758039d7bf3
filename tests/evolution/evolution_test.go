// Package evolution_test edits random schemas, and has the old and the new programs read each other.
// Whatever "breaking --wire-only" passes must leave every value as package randschema expects it.
//
//	go test ./tests/evolution -rounds 200 -seed 1000
package evolution_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	rs "github.com/rules-rho/rules_rho/internal/randschema"
	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var (
	rounds    = flag.Int("rounds", 0, "how many times to make each kind of edit; by default 10, or 2 under -short")
	firstSeed = testenv.SeedFlag()
)

// patience is how many schemas may pass before one suits an edit.
const patience = 400

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		*rounds = cmp.Or(*rounds, 2)
	}
	*rounds = cmp.Or(*rounds, 10)
	os.Exit(m.Run())
}

// A version is a schema before or after its edits.
type version struct {
	*rs.Schema
	dir    string
	loaded *schema.Schema
}

func (v *version) root() string { return filepath.Join(v.dir, v.Root().Path) }

func (v *version) save(t *testing.T, dir string) (err error) {
	v.dir = dir
	testenv.WriteFiles(t, dir, v.Sources())
	v.loaded, err = schema.Loader{}.Load(v.root())
	return err
}

// A lab runs the command on histories.
type lab struct {
	rho, dir string
	// originals holds the unedited schema of each seed, with its descriptor in its folder.
	originals map[uint64]*version
	edited    int
}

func newLab(t *testing.T) *lab {
	return &lab{rho: testenv.Program(t, "rho/cmd/rho"), dir: t.TempDir(), originals: map[uint64]*version{}}
}

func (l *lab) original(t *testing.T, seed uint64) *version {
	if l.originals[seed] == nil {
		v := &version{Schema: newSchema(seed)}
		if err := v.save(t, filepath.Join(l.dir, fmt.Sprint("old", seed))); err != nil {
			t.Fatal(err)
		}
		testenv.WriteFiles(t, v.dir, map[string]string{"wire.json": testenv.Run(t, "", l.rho, "protocol", "describe", "--json", v.root())})
		l.originals[seed] = v
	}
	return l.originals[seed]
}

// judge returns the findings of the command, or "" if it passes the edits. They may have given no valid schema.
func (l *lab) judge(t *testing.T, h *history) (findings string, valid bool) {
	l.edited++
	if err := h.after.save(t, filepath.Join(l.dir, fmt.Sprint("new", l.edited))); err != nil {
		return "", false
	}
	h.before = l.original(t, h.seed)
	command := exec.CommandContext(t.Context(), l.rho, "protocol", "breaking", "--wire-only", "--against", filepath.Join(h.before.dir, "wire.json"), h.after.root())
	output, err := command.CombinedOutput()
	var exit *exec.ExitError
	if err == nil {
		return "", true
	} else if !errors.As(err, &exit) || exit.ExitCode() != 1 || strings.Contains(string(output), "cannot read") {
		t.Fatalf("%s: %v\n%s", h, err, output)
	}
	return string(output), true
}

func TestOldAndNewReadEachOther(t *testing.T) {
	t.Logf("to repeat this: go test ./tests/evolution -seed %d -rounds %d", *firstSeed, *rounds)
	l := newLab(t)
	for _, last := range edits {
		t.Run(last.name, func(t *testing.T) { l.try(t, last) })
	}
	t.Run("generated code", l.testGenerated)
}

// try makes histories that end with one kind of edit.
//
// It goes on until the programs have misread one that is not safe, which shows that
// the test would notice if the command let that kind pass.
func (l *lab) try(t *testing.T, last edit) {
	var passed, refused, misread int
	for seed := *firstSeed; passed+refused < *rounds || last.risk != safe && misread == 0; seed++ {
		if seed-*firstSeed > uint64(patience*(passed+refused+1)) || refused > *rounds+patience {
			t.Fatalf("too few schemas suit this edit: %d passed, %d refused, %d misread", passed, refused, misread)
		}
		h := newHistory(seed, last.name)
		if h.makeSafeEdits(h.IntN(4)); !h.apply(last) {
			continue
		}
		findings, valid := l.judge(t, h)
		if !valid {
			continue
		}
		mistake := h.exchange(dynamicProgram(h.before), dynamicProgram(h.after))
		switch {
		case findings == "" && mistake != nil:
			t.Fatalf("%s: breaking passes it, but %v", h, mistake)
		case findings == "" && last.risk == unsafe:
			t.Fatalf("%s: breaking passes it", h)
		case findings != "" && last.risk == safe:
			t.Fatalf("%s: breaking refuses it:\n%s", h, findings)
		case findings == "":
			passed++
		case mistake != nil:
			refused, misread = refused+1, misread+1
		default:
			refused++
		}
	}
	t.Logf("%d passed, %d refused, of which %d were misread", passed, refused, misread)
}
