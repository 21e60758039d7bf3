//go:build e2e

package consumer

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/tests/consumer/workspace"
)

// startBazelRemote runs an empty bazel-remote on loopback, and returns its URL.
func startBazelRemote(t *testing.T) string {
	dir := t.TempDir()
	var module struct{ Dir string }
	download := testenv.Run(t, dir, "go", "mod", "download", "-json", "github.com/buchgr/bazel-remote/v2@v2.6.1")
	if err := json.Unmarshal([]byte(download), &module); err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(dir, "bazel-remote")
	// Optimising its hundreds of packages would take longer than the test.
	const quick = "=-N -l -dwarf=false"
	testenv.Run(t, module.Dir, "go", "build", "-o", binary, "-gcflags=github.com/..."+quick, "-gcflags=google.golang.org/..."+quick, "-ldflags=-s -w", ".")

	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	server := exec.CommandContext(t.Context(), binary,
		"--dir", filepath.Join(dir, "cache"), "--max_size", "1", "--http_address", address, "--grpc_address", "none")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // Killed by the context.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
			return "http://" + address
		}
		if time.Now().After(deadline) {
			t.Fatalf("bazel-remote did not start: %v", err)
		}
	}
}

// startCacheInMemory serves the same protocol, and spares a short run the build of bazel-remote.
func startCacheInMemory(t *testing.T) string {
	var entries sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			if body, err := io.ReadAll(r.Body); err == nil {
				entries.Store(r.URL.Path, body)
			}
		} else if body, ok := entries.Load(r.URL.Path); ok {
			w.Header().Set("Content-Length", strconv.Itoa(len(body.([]byte))))
			_, _ = w.Write(body.([]byte))
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestSecondCheckoutTakesEveryActionFromARemoteCache(t *testing.T) {
	start := startBazelRemote
	if testing.Short() {
		start = startCacheInMemory
	}
	remote := start(t)
	files := fixture(t, "robot", "{OVERRIDE}", localOverride(), "Vector", "Remote")
	build := func(w *workspace.Workspace, outcome string) {
		// The tools come from the disk cache, which the build under test then does without.
		w.Bazel(t, "build", "--remote_download_outputs=all", "//status:go", "//status:c")
		var want []string
		for _, action := range []string{
			"RhoCheck //node:node", "RhoGenerate //node:c.sources", "RhoGenerate //node:go.sources",
			"RhoGenerate @@lib+//a:c.sources", "RhoGenerate @@lib+//a:go.sources",
			"RhoGenerate @@lib+//b:c.sources", "RhoGenerate @@lib+//b:go.sources",
		} {
			want = append(want, action+" "+outcome)
		}
		wantSpawns(t, w, []string{"--disk_cache=", "--remote_cache=" + remote, "//node", "//node:c", "//node:go"}, want...)
	}
	build(workspace.New(t, files), "ran")
	second := workspace.Open(t, workspace.NewDir(t))
	testenv.WriteFiles(t, second.Dir, files)
	build(second, "cached")
}
