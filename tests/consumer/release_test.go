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
	hostName     = runtime.GOOS + "-" + runtime.GOARCH
	hostCommand  = "rho-v1.2.3-" + hostName
	hostTools    = "rho-tools-v1.2.3-" + hostName + ".tar.gz"
	archiveName  = "rules_rho-v1.2.3.tar.gz"
)

// release writes version 1.2.3, for the given platforms, into a folder. It is to be served from another, or the same.
func release(t *testing.T, dir, servedFrom string, platforms ...string) *workspace.Workspace {
	t.Helper()
	source, _ := snapshot(t)
	cmd := exec.Command(filepath.Join(source, "tools/release"), append([]string{"1.2.3", dir}, platforms...)...)
	cmd.Env = append(cmd.Environ(), "RHO_RELEASE_URL=file://"+servedFrom)
	testenv.Output(t, cmd)
	return &workspace.Workspace{Dir: dir}
}

var madeRelease *workspace.Workspace

// hostRelease returns the folder that serves a release for this host alone.
func hostRelease(t *testing.T) *workspace.Workspace {
	t.Helper()
	if madeRelease == nil {
		dir := workspace.NewDir(t)
		madeRelease = release(t, dir, dir, hostPlatform)
	}
	return madeRelease
}

// archiveOverride installs a release as its entry for the registry says to, so Bazel checks that entry.
func archiveOverride(t *testing.T) string {
	t.Helper()
	out := hostRelease(t)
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
	binaries := map[string]string{hostPlatform: hostCommand}
	out := hostRelease(t)
	// Each other platform compiles Go's standard library again.
	if !testing.Short() {
		binaries["darwin/arm64"] = "rho-v1.2.3-darwin-arm64"
		binaries["windows/amd64"] = "rho-v1.2.3-windows-amd64.exe"
		out = release(t, workspace.NewDir(t), "/nowhere", slices.Collect(maps.Keys(binaries))...)
	}
	programs, err := filepath.Glob(filepath.Join(workspace.Root(), "rho/internal/cmd/*/main.go"))
	if err != nil || len(programs) < 2 {
		t.Fatalf("found the programs %q, %v", programs, err)
	}
	stamp := testenv.Run(t, out.Dir, "tar", "-xOzf", archiveName, "rules_rho-1.2.3/rho/private/release.bzl")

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

		host := strings.Replace(platform, "/", "-", 1)
		tools := "rho-tools-v1.2.3-" + host + ".tar.gz"
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(out.Read(t, tools))))
		if !strings.Contains(sums, sum+"  "+tools) || !strings.Contains(stamp, fmt.Sprintf("%q: %q", host, sum)) {
			t.Errorf("the checksum of %s is %s, but the release has:\n%s%s", tools, sum, sums, stamp)
		}
		held := strings.Fields(strings.ReplaceAll(testenv.Run(t, out.Dir, "tar", "-tzf", tools), ".exe", ""))
		for _, program := range programs {
			if name := filepath.Base(filepath.Dir(program)); !slices.Contains(held, name) {
				t.Errorf("%s holds %q, and not %s", tools, held, name)
			}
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
	if first := hostRelease(t); release(t, workspace.NewDir(t), first.Dir, hostPlatform).Read(t, archiveName) != first.Read(t, archiveName) {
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
