package promises_test

import (
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func goapi(t *testing.T, module string, args ...string) string {
	t.Helper()
	return testenv.Run(t, "goapi", "go", append([]string{"run", ".", "-C", module}, args...)...)
}

func TestGoAPI(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		api := r.recorded(t, "api.go.txt", func() string { return goapi(t, root, "./rho/...", "./gazelle/...") })
		goapi(t, root, "-against", api, "./rho/...", "./gazelle/...")
	})
}
