package schema_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var update = flag.Bool("update", false, "rewrite the expected diagnostics")

// Each archive holds schema files and then, as "want", what loading them prints.
// Its comment lists the paths to load, or is empty for the whole folder.
func TestDiagnostics(t *testing.T) {
	paths, err := filepath.Glob("testdata/diagnostics/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := testtext.ReadArchive(path)
			if err != nil {
				t.Fatal(err)
			}
			got, want := diagnose(t, archive), &archive.Files[len(archive.Files)-1]
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(path, archive.Bytes(), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if diff := testtext.Diff(string(want.Data), got); diff != "" {
				t.Errorf("diagnostics differ (-want +got); run with -update to accept:\n%s", diff)
			}
		})
	}
}

func diagnose(t *testing.T, archive *testtext.Archive) string {
	t.Helper()
	files := archive.FS()
	roots := strings.Fields(string(archive.Comment))
	if len(roots) == 0 {
		roots = []string{"."}
	}
	s, err := schema.Loader{FS: files}.Load(roots...)
	if err != nil {
		return err.Error() + "\n"
	}
	return "loaded, with:\n" + s.Warnings.Error() + "\n"
}
