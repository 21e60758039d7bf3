//go:build e2e

package consumer

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// testClangd runs the manual's one shell script, after which clangd must find nothing wrong with a firmware's source.
func testClangd(t *testing.T) {
	installLargeTools(t)
	w := workspace.New(t, map[string]string{
		"MODULE.bazel":  `bazel_dep(name = "rules_rho")` + "\n" + localOverride(),
		".bazelrc":      "common --incompatible_strict_action_env",
		"ping/ping.rho": "namespace ping.v1\nenum MessageId { PING = 0x0200 }\nmessage Ping { count: u8 }\n",
		"ping/BUILD.bazel": `load("@rules_rho//rho:defs.bzl", "rho_c_library", "rho_schema")
rho_schema(name = "schema", srcs = ["ping.rho"])
rho_c_library(name = "c", schemas = [":schema"], bus = True)`,
		"node/main.c": `#include "examples/motor/board/board.h"
#include "ping/c/protocol_bus.h"
#include "rho/link.h"

rho_link uart;

int main(void) {
    const Ping ping = {.count = (uint8_t)board_millis()};
    return Ping_publish(&ping);
}
`,
	})
	clangd := func() (string, error) {
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "clangd"), "--check=node/main.c", "--tweaks=")
		cmd.Dir = w.Dir
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	before, _ := clangd()
	wantWords(t, before, "file not found")

	testenv.Output(t, w.Shell(testenv.CodeBlocks(t, filepath.Join(workspace.Root(), "docs/firmware.md"), "sh")[0]))
	if after, err := clangd(); err != nil {
		t.Errorf("clangd: %v\n%s", err, after)
	}
}
