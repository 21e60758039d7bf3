package cortexm_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/bench/nanopb"
)

// A contender is a codec for bench.rho and for the product. Its functions give the compiler's arguments.
type contender struct {
	name           string
	bench, product func(processor) []string
	// measure is the program that calls it, unless bench has that too.
	measure []string
}

func ourContender(b *testing.B, rho, optimize string) contender {
	bench := generateC(b, rho, "--c-optimize", optimize, absolute(b, "../schemas/bench.rho"))
	product := generateC(b, rho, "--c-optimize", optimize, "product.rho")
	return contender{
		name: optimize, measure: []string{"testdata/measure.c"},
		bench:   func(p processor) []string { return p.compile(bench, "-fhosted") },
		product: func(p processor) []string { return p.compile(product, "-fhosted") },
	}
}

// nanopbContender has the options that make nanopb smallest and fastest.
func nanopbContender(b *testing.B) contender {
	dir, sources := b.TempDir(), strings.TrimSpace(testenv.Run(b, ".", absolute(b, "../nanopb/sources")))
	testenv.WriteFiles(b, dir, nanopb.Product())
	testenv.Run(b, dir, "nanopb_generator.py", "product.proto")
	testenv.Run(b, "../peers", "nanopb_generator.py", "-D", dir, "-f", "../nanopb/testdata/bench.options", "bench.proto")
	with := func(messages, caller string) func(processor) []string {
		return func(p processor) []string {
			return append(p.flags(dir, "-fhosted"), "-DPB_BUFFER_ONLY", "-DPB_NO_ERRMSG", "-Itestdata", "-I"+sources,
				sources+"/pb_common.c", sources+"/pb_decode.c", sources+"/pb_encode.c", filepath.Join(dir, messages), "../nanopb/testdata/"+caller)
		}
	}
	return contender{name: "nanopb", bench: with("bench.pb.c", "measure.c"), product: with("product.pb.c", "product.c")}
}

// BenchmarkBesideNanopb prints exact counts, and fails if the codec for size misses its targets. It is no test, as it downloads nanopb.
func BenchmarkBesideNanopb(b *testing.B) {
	rho := testenv.Program(b, "rho/cmd/rho")
	contenders := []contender{ourContender(b, rho, "speed"), ourContender(b, rho, "size"), nanopbContender(b)}
	for _, p := range processors {
		flash, large := map[string]int{}, map[string][2]int{}
		for _, c := range contenders {
			counts := p.trace(b, b.TempDir(), slices.Concat(c.bench(p), c.measure))
			fmt.Printf("%s %-6s instructions to write/read:", p.cpu, c.name)
			for _, message := range benchMessages {
				write, read := slices.Max(counts["bench_v1_"+message+"_serialize"]), slices.Max(counts["bench_v1_"+message+"_deserialize"])
				fmt.Printf(" %s %d/%d", message, write, read)
				if message == "Large" {
					large[c.name] = [2]int{write, read}
				}
			}
			flash[c.name] = codecFlash(b, c.product(p), "product_v1_", nanopb.Roots)
			fmt.Printf("; flash: Small and Large %d, all four %d, the product %d\n",
				codecFlash(b, c.bench(p), "bench_v1_", benchMessages[:2]), codecFlash(b, c.bench(p), "bench_v1_", benchMessages), flash[c.name])
		}
		hold := func(what string, ours, theirs, share int) {
			b.ReportMetric(float64(ours)/float64(theirs), p.cpu+"-"+what+"/nanopb")
			if ours*share > theirs {
				b.Errorf("%s, %s: %d is over 1/%d of nanopb's %d", p.cpu, what, ours, share, theirs)
			}
		}
		hold("flash", flash["size"], flash["nanopb"], 2)
		hold("write", large["size"][0], large["nanopb"][0], 5)
		hold("read", large["size"][1], large["nanopb"][1], 5)
	}
	b.ReportMetric(0, "ns/op")
}
