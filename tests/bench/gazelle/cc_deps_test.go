package gazelle_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/gazelletest"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

const function = "\n/* Scales one reading. */\nstatic int scale%d(int reading) {\n  return reading * 3 / 2; // Rounds down.\n}\n"

// addC gives each package a cc_library of two files of 200 lines, which include another package's header and the link's.
func (t *tree) addC(b *testing.B) {
	files := map[string]string{}
	for n := range t.packages {
		text := fmt.Appendf(nil, "#include <stdint.h>\n#include \"%s/p%d_v1_c_rho/protocol.h\"\n#include \"rho/link.h\"\n", packageDir(n/2), n/2)
		for i := range 40 {
			text = fmt.Appendf(text, function, i)
		}
		files[packageDir(n)+"/a.c"], files[packageDir(n)+"/a.h"] = string(text), string(text)
		files[packageDir(n)+"/BUILD.bazel"] = `cc_library(name = "a", srcs = ["a.c"], hdrs = ["a.h"])`
	}
	testenv.WriteFiles(b, t.dir, files)
}

// BenchmarkCCDeps takes turns with and without the directive, over fresh BUILD files, and reports median CPU time for each package.
func BenchmarkCCDeps(b *testing.B) {
	program := gazelletest.Build(b)
	for _, packages := range []int{1000, 10000} {
		b.Run(fmt.Sprint("packages=", packages), func(b *testing.B) {
			with := newTree(b, rho, packages, "")
			with.addC(b)
			without := &tree{dir: with.dir, packages: packages}
			measure := func(t *tree, directive string) {
				testenv.WriteFiles(b, t.dir, map[string]string{"BUILD.bazel": "# gazelle:rho_cc_deps " + directive + "\n"})
				t.times = append(t.times, t.run(b, program, "visibility,proto,go,rho"))
			}
			measure(with, "true")
			with.times = nil
			if text, err := os.ReadFile(with.buildFile(packages - 1)); !strings.Contains(string(text), "rho/runtime:link") {
				b.Fatalf("want deps on the cc_library, got the error %v and:\n%s", err, text)
			}
			for b.Loop() {
				measure(with, "true")
				measure(without, "false")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(with.medianMilliseconds()/float64(packages), "with-ms/package")
			b.ReportMetric(without.medianMilliseconds()/float64(packages), "without-ms/package")
			b.ReportMetric(with.medianMilliseconds()/without.medianMilliseconds(), "with/without")
		})
	}
}
