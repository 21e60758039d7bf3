package processors_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/plainframe"
	"github.com/rules-rho/rules_rho/internal/testenv"
)

// answersHeader adds frames whose last run of non-zero bytes is 253, 254, 255 and 508 long.
func answersHeader(t *testing.T) string {
	answers := knownAnswers(t)
	for i := range 500 {
		answers["run"] = append(answers["run"], byte(255-i%200))
	}
	for _, size := range []int{0, 251, 252, 253, 500} {
		answers[fmt.Sprint("run_", size)] = plainframe.Frame(0xFEDC, 0xBA98, answers["run"][:size])
	}
	header := "#include <stdint.h>\n"
	for name, bytes := range answers {
		header += fmt.Sprintf("static const uint8_t answer_%s[] = {%s};\n", name, strings.ReplaceAll(fmt.Sprintf("% #x", bytes), " ", ","))
	}
	return header
}

func TestC(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	testenv.WriteFiles(t, w.dir, map[string]string{"c/answers.h": answersHeader(t)})
	w.run(t, w.rho, "protocol", "runtime", "--out=.")
	// Each is a folder, named after the options of its code.
	var layouts []string
	for _, layout := range []string{"packed", "aligned"} {
		w.generate(t, "--c-layout", layout, "--out", layout, "schema")
		w.generate(t, "--c-layout", layout, "--c-optimize", "size", "--out", layout+"_for_size", "schema")
		layouts = append(layouts, layout, layout+"_for_size")
	}
	levels := []string{"-Os", "-O0", "-O2"}
	if testing.Short() {
		levels = levels[:1]
	}
	for name, p := range processors {
		for _, layout := range layouts {
			for _, level := range levels {
				t.Run(name+"/"+layout+"/"+level, func(t *testing.T) { testKnownAnswers(t, w, p, layout, level, false) })
			}
			// The header is the same for size.
			if p.cpp != "" && !strings.HasSuffix(layout, "_for_size") {
				t.Run(name+"/"+layout+"/C++", func(t *testing.T) { testKnownAnswers(t, w, p, layout, "-Os", true) })
			}
		}
		t.Run(name+"/the bus and link compile", func(t *testing.T) {
			w.run(t, p.compile(false, "-fsyntax-only", "packed/known/v2/protocol_bus.c", "packed/pump/v4/protocol_bus.c", "src/bus.c", "src/link.c")...)
		})
	}
}

// testKnownAnswers always builds the codec as C, so a caller in C++ must agree with it on every struct.
func testKnownAnswers(t *testing.T, w workspace, p processor, layout, level string, cpp bool) {
	t.Parallel()
	args := []string{level, "c/main.c", "c/framer.c", "src/frame.c"}
	for _, name := range []string{"codec", "pump"} {
		caller := filepath.Join(t.TempDir(), name+".o")
		w.run(t, p.compile(cpp, level, "-I"+layout, "-c", "c/"+name+".c", "-o", caller)...)
		args = append(args, caller)
	}
	args = append(args, layout+"/known/v2/protocol.c", layout+"/units/v3/protocol.c", layout+"/pump/v4/protocol.c")
	if p != avr {
		args = append(args, layout+"/wide/v1/protocol.c")
	}
	if output := p.linkAndRun(t, w, args...); !strings.Contains(output, "all answers are right") {
		t.Errorf("%.2000s", output)
	}
}

// Without this, the odd addresses of TestC would prove nothing.
func TestTheEmulatedM0FaultsAtAnOddAddress(t *testing.T) {
	t.Parallel()
	if output := m0.linkAndRun(t, newWorkspace(t), "c/unaligned.c"); !strings.Contains(output, "hard fault") {
		t.Errorf("got %q", output)
	}
}

func TestAVRRefusesOnlyASchemaWithF64(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for declarations, refused := range map[string]bool{
		"message M { x: f64 }":                        true,
		"message M { x: f64[<=2] }":                   true,
		"union U { x: f64[2] = 1 }":                   true,
		"rpc R { error { x: f64 } }":                  true,
		"const X: f64 = 0.1":                          true,
		`include "wide.rho" message M { w: Wide }`:    true,
		"message M { x: f32  f64: u64  y: i64[<=2] }": false,
	} {
		out := t.TempDir()
		testenv.WriteFiles(t, w.dir, map[string]string{"schema/one.rho": "namespace wide.v1\n" + declarations})
		w.generate(t, "--out", out, "schema/one.rho")
		output, err := w.try(t, avr.compile(false, "-fsyntax-only", filepath.Join(out, "protocol.c"))...)
		if (err != nil) != refused || strings.Contains(output, "this schema uses f64, but double does not have 64 bits") != refused {
			t.Errorf("%s: got %v\n%s", declarations, err, output)
		}
	}
}
