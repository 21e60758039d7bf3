package hazards_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/internal/pycheck"
)

// importAll imports each module, and takes each message through its bytes and its JSON.
const importAll = `
import importlib, pathlib, typing
for path in pathlib.Path("python").rglob("protocol.py"):
    module = importlib.import_module(".".join(path.with_suffix("").parts))
    for name, cls in vars(module).items():
        if name[0] != "_" and isinstance(cls, type) and hasattr(cls, "WIRE_SIZE"):
            assert cls.from_bytes(cls().to_bytes()) == cls() == cls.from_json(cls().to_json()), name
            typing.get_type_hints(cls)
`

// checkPython returns the command that lints and imports the folder python, and then runs any programs: check-python [PROGRAM...]
func checkPython(t *testing.T) func(*testscript.TestScript, bool, []string) {
	linters := pycheck.Commands(t, "python")
	if testing.Short() {
		// That leaves out mypy's second run.
		linters = linters[:len(linters)-1]
	}
	var pythons []string
	for _, python := range testenv.Pythons {
		pythons = append(pythons, python.Tool(t, "python3"))
	}
	return func(ts *testscript.TestScript, _ bool, programs []string) {
		for _, python := range pythons {
			run(ts, python, []string{"-B", "-W", "error", "-c", importAll})
			for _, program := range programs {
				run(ts, python, []string{"-B", "-W", "error", program})
			}
		}
		for _, linter := range linters {
			run(ts, linter[0], linter[1:])
		}
	}
}
