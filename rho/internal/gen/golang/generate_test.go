package golang_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/schema"
)

func generated(t testing.TB, source string, flags gen.Flags) string {
	t.Helper()
	s, err := schema.Loader{FS: fstest.MapFS{"a.rho": {Data: []byte(source)}}}.Load("a.rho")
	if err != nil {
		t.Fatal(err)
	}
	outputs, err := gen.Tree(s, "go", gen.Options{Flags: flags})
	if err != nil {
		t.Fatal(err)
	}
	return string(outputs[0].Content)
}

func TestAFileCarriesOnlyWhatItsSchemaUses(t *testing.T) {
	const message = "message M @id(9) { a: u8 }\n"
	marks := []string{`"net/http"`, "rhoDescription", `"iter"`, "rhoUploadHandler", "rhoDownloadHandler", "rhoEdgeKey"}
	for source, want := range map[string]string{
		"":                               "",
		"service S { rpc R {} }":         `"net/http" rhoDescription`,
		"service S { event M }":          `"net/http" rhoDescription "iter"`,
		"service S { rpc R {upload} }":   `"net/http" rhoDescription rhoUploadHandler`,
		"service S { rpc R {download} }": `"net/http" rhoDescription rhoDownloadHandler`,
		"service S @edge { rpc R {} }":   `"net/http" rhoDescription rhoEdgeKey`,
	} {
		code := generated(t, "namespace a.v1\n"+message+source, nil)
		for _, mark := range marks {
			if has := strings.Contains(code, mark); has != strings.Contains(want, mark) {
				t.Errorf("%q: has %s: %v", source, mark, has)
			}
		}
	}
}

func TestOneMessageIsShortWithTheSharedRuntime(t *testing.T) {
	code := generated(t, "namespace a.v1\nmessage Reading { at_ms: u32  amps: f32  rpm: f32  on: bool  label: string[16]  counts: i16[8] }", sharedRuntime)
	if lines := strings.Count(code, "\n"); lines >= 120 || strings.Contains(code, "rhorpc") {
		t.Errorf("%d lines:\n%s", lines, code)
	}
}

func TestTheSharedRuntimeLeavesUsersTextAlone(t *testing.T) {
	code := generated(t, "namespace a.v1\n// See rhoExtend and io.Reader.\nconst C: string = \"\\\" rhoExtend http.Get\"\nmessage M {}", sharedRuntime)
	for _, want := range []string{"// See rhoExtend and io.Reader.", `"\" rhoExtend http.Get"`, "rhocodec.Extend(", "const _ = rhocodec.RunsGeneratedCodeV1"} {
		if !strings.Contains(code, want) || strings.Contains(code, `"io"`) || strings.Contains(code, `"net/http"`) {
			t.Errorf("wanted %s, and no import for it:\n%s", want, code)
		}
	}
}
