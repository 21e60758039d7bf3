package simulation

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/cnode"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

var (
	//go:embed testdata/trial.rho
	trialSchema string
	//go:embed testdata/board.c
	boardSource string
	//go:embed testdata/board.h
	boardHeader string
)

type image struct {
	program string
	// queues is set if it has a send queue.
	queues bool
}

// A workshop has the firmware compiled, so that one file can be changed and linked again.
type workshop struct {
	dir     string
	flags   []string
	objects []string
}

func newWorkshop(t testing.TB, flags ...string) workshop {
	project := cnode.New(t, map[string]string{"trial.rho": trialSchema, "board.c": boardSource, "board.h": boardHeader})
	w := workshop{dir: project.Dir, flags: slices.Concat([]string{"-std=c99", "-D_POSIX_C_SOURCE=200809L"}, flags)}
	var sources []string
	for _, arg := range project.Sources(t) {
		if name, isSource := strings.CutSuffix(filepath.Base(arg), ".c"); isSource {
			sources, w.objects = append(sources, arg), append(w.objects, name+".o")
		} else {
			w.flags = append(w.flags, arg)
		}
	}
	w.gcc(t, slices.Concat(testenv.StrictC(), []string{"-c"}, sources)...)
	for i := range 2 {
		w.gcc(t, append(testenv.StrictC(), "-c", "board.c", fmt.Sprint("-DIMAGE=", i), "-o", fmt.Sprint("board", i, ".o"))...)
	}
	return w
}

func (w workshop) gcc(t testing.TB, args ...string) {
	t.Helper()
	testenv.Run(t, w.dir, "gcc", slices.Concat(w.flags, args)...)
}

func (w workshop) link(t testing.TB) (images []image) {
	for i := range 2 {
		program := filepath.Join(t.TempDir(), "board")
		w.gcc(t, append([]string{"-o", program, fmt.Sprint("board", i, ".o")}, w.objects...)...)
		images = append(images, image{program, i == 1})
	}
	return images
}

// without returns a workshop whose runtime lacks a safeguard.
func (w workshop) without(t testing.TB, s safeguard) workshop {
	source := filepath.Join(t.TempDir(), s.file)
	if err := os.WriteFile(source, s.removeFrom(t, filepath.Join(w.dir, "rho", "src")), 0o600); err != nil {
		t.Fatal(err)
	}
	w.gcc(t, "-c", source, "-o", source+".o")
	w.objects = slices.Clone(w.objects)
	w.objects[slices.Index(w.objects, strings.TrimSuffix(s.file, ".c")+".o")] = source + ".o"
	return w
}

func startBoards(t testing.TB, images []image) (boards []*board) {
	for _, image := range images {
		boards = append(boards, startBoard(t, image))
	}
	return boards
}
