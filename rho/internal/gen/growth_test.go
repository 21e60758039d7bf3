package gen_test

import (
	"fmt"
	"runtime"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// includeShapes gives the namespaces that namespace i of n includes. Each has about as many includes as namespaces.
var includeShapes = map[string]func(i, n int) []int{
	"tree":    func(i, _ int) []int { return []int{2*i + 1, 2*i + 2} },
	"common":  func(_, n int) []int { return []int{n - 1} },
	"lattice": func(i, n int) []int { return []int{i + n/25, i + n/25 + 1} },
	"star": func(i, n int) (all []int) {
		for j := 1; i == 0 && j < n; j++ {
			all = append(all, j)
		}
		return all
	},
}

func namespaces(n int, includes func(i, n int) []int) fstest.MapFS {
	files := fstest.MapFS{}
	for i := range n {
		text := fmt.Appendf(nil, "namespace n%d.v1\nenum E%[1]d { A = 1 }\nmessage M%[1]d { e: E%[1]d  text: string[8] }\n", i)
		for _, j := range includes(i, n) {
			if i < j && j < n {
				text = fmt.Appendf(text, "include \"%d.rho\"\nmessage M%dTo%[1]d { held: M%[1]d }\n", j, i)
			}
		}
		files[fmt.Sprintf("%d.rho", i)] = &fstest.MapFile{Data: text}
	}
	return files
}

// compile checks a schema if target is "check", and otherwise generates it.
func compile(t testing.TB, files fstest.MapFS, target string) {
	s, err := schema.Loader{FS: files}.Load(".")
	if err == nil && target == "check" {
		err = gen.Check(s)
	} else if err == nil {
		_, err = gen.Tree(s, target, gen.Options{ImportPrefix: func() (string, error) { return "a", nil }})
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Allocation stands for work, as it can be counted exactly.
func TestWorkGrowsAsTheNamespacesDo(t *testing.T) {
	allocated := func(files fstest.MapFS, target string) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		compile(t, files, target)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for shape, includes := range includeShapes {
		for _, target := range []string{"check", "c"} {
			few, many := namespaces(50, includes), namespaces(500, includes)
			compile(t, few, target)
			if ratio := allocated(many, target) / allocated(few, target); ratio > 12 {
				t.Errorf("%s of a %s: ten times the namespaces allocate %.1f times as much", target, shape, ratio)
			}
		}
	}
}

func BenchmarkNamespaces(b *testing.B) {
	for shape, includes := range includeShapes {
		for _, target := range []string{"check", "c", "go"} {
			b.Run(shape+"/"+target, func(b *testing.B) {
				few, many := namespaces(50, includes), namespaces(500, includes)
				var fewTime, manyTime time.Duration
				for b.Loop() {
					start := time.Now()
					for range 10 {
						compile(b, few, target)
					}
					middle := time.Now()
					compile(b, many, target)
					fewTime, manyTime = fewTime+middle.Sub(start), manyTime+time.Since(middle)
				}
				b.ReportMetric(10*manyTime.Seconds()/fewTime.Seconds(), "x-time-of-50")
			})
		}
	}
}
