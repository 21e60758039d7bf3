package typescript_test

import (
	"os"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/tscheck"
)

const program = `import { Axis } from "./base/a_ts/protocol.js";
import { Move } from "./c_ts/protocol.js";
console.log(Move.encode(Move.create({ by: { x: -2, axis: Axis.Y } })).join(" "));
`

// Move has types of two other namespaces, one of them from another package and through a dependency's deps.
func TestImportsLeadFromOneOutputToAnother(t *testing.T) {
	dir, files := t.TempDir(), map[string]string{"main.ts": program}
	for _, name := range []string{"base/a_ts/protocol.ts", "b_ts/protocol.ts", "c_ts/protocol.ts"} {
		code, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(code)
	}
	testenv.WriteFiles(t, dir, files)
	tscheck.Native.Compile(t, dir, nil)
	if got, want := testenv.Run(t, dir, "node", "main.js"), "3 1 2 0 0 0 0 0 0 2 254 255 2 0 0 0\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
