package docs

import (
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

const cMain = `
#include <stdio.h>
int main(void) {
    uint8_t wire[PATH_WIRE_SIZE];
    const size_t size = write_path(wire);
    for (size_t i = 15; i < 24; i++) printf("%02x", wire[i]);
    printf(" %g", speed_in(wire, size));
    return 0;
}`

const goMain = `package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
)

func main() {
	mux, answer := http.NewServeMux(), httptest.NewRecorder()
	serve(mux, nil)
	mux.ServeHTTP(answer, httptest.NewRequest("GET", "/serial", nil))
	rpm, err := roundTrip(nil)
	fmt.Print(rpm, err, answer.Body)
}
`

func TestTheCodeInTheManualRuns(t *testing.T) {
	code := func(page, language string) string {
		return strings.Join(testenv.CodeBlocks(t, "../../docs/"+page, language), "\n")
	}
	dir, rho := t.TempDir(), testenv.Program(t, "rho/cmd/rho")
	testenv.WriteFiles(t, dir, map[string]string{
		"rover.rho": code("language.md", "rho"),
		"c/main.c":  code("c.md", "c") + cMain,
		"main.go":   goMain + code("go.md", "go"),
		"go.mod":    "module manual\ngo 1.23\n",
	})
	testenv.Run(t, dir, rho, "protocol", "generate", "--out", "c", "rover.rho")
	testenv.Run(t, dir, "gcc", append(testenv.StrictC(), "-std=c99", "-o", "c/main", "c/main.c", "c/protocol.c")...)
	if got := testenv.Run(t, dir, dir+"/c/main"); got != "010000c03f000000c0 3000" {
		t.Errorf("the C printed %q", got)
	}
	testenv.Run(t, dir, rho, "protocol", "generate", "--target", "go", "--package", "main", "--out", ".", "rover.rho")
	if got := testenv.Run(t, dir, "go", "run", "."); got != "3000 <nil> {\"value\":\"R-42\"}\n" {
		t.Errorf("the Go printed %q", got)
	}
}
