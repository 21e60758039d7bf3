package rhotogo

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

// Run translates the source named entry, builds it beside goMain, a Go file
// with a main function, and returns what the program prints.
func Run(t testing.TB, sources map[string]string, entry, goMain string) string {
	t.Helper()
	code, err := Translate(sources, entry)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"go.mod": "module translated\ngo 1.24\n", "translated.go": code, "main.go": goMain})
	return testenv.Run(t, dir, "go", "run", ".")
}

// Generate returns the protocol.rho that the command writes for a schema.
func Generate(t testing.TB, schemaPath string) string {
	t.Helper()
	dir := t.TempDir()
	testenv.Run(t, "", testenv.Program(t, "rho/cmd/rho"), "protocol", "generate", "--target", "rho", "--out", dir, schemaPath)
	text, err := os.ReadFile(filepath.Join(dir, "protocol.rho"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Claims are Go expressions over translated names, each of which must be true.
type Claims []string

// Addf adds a claim.
func (c *Claims) Addf(format string, args ...any) { *c = append(*c, fmt.Sprintf(format, args...)) }

// AddFrame claims that the functions with a prefix give and accept a frame, which has its closing zero.
func (c *Claims) AddFrame(prefix string, msgID, txID uint16, payload, frame []byte) {
	frame = frame[:len(frame)-1]
	c.Addf("R_%s_frame(%d, %d, %q) == %q", prefix, msgID, txID, payload, frame)
	c.Addf("R_%s_unframe(%q) == R_TransportFrame{true, %d, %d, %q}", prefix, frame, msgID, txID, payload)
}

// Check runs the claims, and reports those that are false.
func (c Claims) Check(t testing.TB, sources map[string]string, entry string) {
	t.Helper()
	goMain := "package main\nimport \"os\"\nfunc mark(holds bool) { os.Stdout.WriteString(map[bool]string{true: `+`, false: `-`}[holds]) }\nfunc main() {\n"
	for _, claim := range c {
		goMain += "mark(" + claim + ")\n"
	}
	marks := Run(t, sources, entry, goMain+"}\n")
	for i, claim := range c {
		if marks[i] != '+' {
			t.Errorf("it is false that %.2000s", claim)
		}
	}
}
