//go:build e2e

package consumer

import (
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

const (
	hostPlatform = runtime.GOOS + "/" + runtime.GOARCH
	archiveName  = "rules_rho-v1.2.3.tar.gz"
)

// release returns a folder with version 1.2.3, whose command is built for the given platforms.
func release(t *testing.T, platforms ...string) *workspace.Workspace {
	t.Helper()
	source, _ := snapshot(t)
	out := &workspace.Workspace{Dir: workspace.NewDir(t)}
	testenv.Run(t, source, filepath.Join(source, "tools/release"), append([]string{"1.2.3", out.Dir}, platforms...)...)
	return out
}

// archiveOverride installs a release as its entry for the registry says to, so Bazel checks that entry.
func archiveOverride(t *testing.T) string {
	t.Helper()
	out := release(t, hostPlatform)
	var source map[string]string
	if err := json.Unmarshal([]byte(out.Read(t, "registry/modules/rules_rho/1.2.3/source.json")), &source); err != nil {
		t.Fatal(err)
	}
	wantText(t, source["url"], "https://github.com/rules-rho/rules_rho/releases/download/v1.2.3/"+archiveName)
	if source["integrity"] == "" {
		t.Fatal("the entry has no checksum")
	}
	return fmt.Sprintf(`archive_override(module_name = "rules_rho", urls = [%q], integrity = %q, strip_prefix = %q)`,
		"file://"+filepath.Join(out.Dir, archiveName), source["integrity"], source["strip_prefix"])
}

func TestRelease(t *testing.T) {
	binaries := map[string]string{hostPlatform: "rho-v1.2.3-" + runtime.GOOS + "-" + runtime.GOARCH}
	// Each other platform compiles Go's standard library again.
	if !testing.Short() {
		binaries["darwin/arm64"] = "rho-v1.2.3-darwin-arm64"
		binaries["windows/amd64"] = "rho-v1.2.3-windows-amd64.exe"
	}
	out := release(t, slices.Collect(maps.Keys(binaries))...)

	sums := out.Read(t, "SHA256SUMS")
	for platform, name := range binaries {
		info, err := buildinfo.ReadFile(filepath.Join(out.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if system, _, _ := strings.Cut(platform, "/"); !slices.Contains(info.Settings, debug.BuildSetting{Key: "GOOS", Value: system}) {
			t.Errorf("%s was built with %v", name, info.Settings)
		}
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(out.Read(t, name))), name); !strings.Contains(sums, line) {
			t.Errorf("SHA256SUMS lacks %q:\n%s", line, sums)
		}
	}
	if version := testenv.Run(t, out.Dir, filepath.Join(out.Dir, binaries[hostPlatform]), "version"); !strings.Contains(version, "v1.2.3") {
		t.Errorf("rho version printed %q", version)
	}

	module := testenv.Run(t, out.Dir, "tar", "-xOzf", archiveName, "rules_rho-1.2.3/MODULE.bazel")
	wantText(t, out.Read(t, "registry/modules/rules_rho/1.2.3/MODULE.bazel"), module)
	if !strings.Contains(module, "name = \"rules_rho\",\n    version = \"1.2.3\",\n") {
		t.Errorf("the archive's MODULE.bazel has no version:\n%s", module)
	}
	if release(t, hostPlatform).Read(t, archiveName) != out.Read(t, archiveName) {
		t.Error("two archives of one commit differ")
	}
}

func TestReleaseRefusesABadVersion(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	cmd := exec.Command(testenv.Tool(t, filepath.Join(workspace.Root(), "tools/release")), "v1", dir)
	out, _ := cmd.CombinedOutput()
	if _, err := os.Stat(dir); cmd.ProcessState.ExitCode() != 2 || err == nil {
		t.Errorf("got status %d and made the folder: %t\n%s", cmd.ProcessState.ExitCode(), err == nil, out)
	}
}
