package golang

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/wire/wirejson"
)

// supportFiles is fixed code, which is compiled only as part of a generated file. So its names
// begin with "rho", it uses the standard library alone, and it keeps to the language of Go 1.21.
//
//go:embed support/*.go
var supportFiles embed.FS

// The groups of fixed code that a generated file may carry.
const (
	codecSupport   = "codec"
	flagsSupport   = "flags"
	jsonSupport    = "json"
	rangesSupport  = "ranges"
	numbersSupport = "numbers"
	rpcSupport     = "rpc"
	// The rest need rpcSupport.
	serveSupport    = "serve"
	edgeSupport     = "edge"
	publishSupport  = "publish"
	eventSupport    = "event"
	uploadSupport   = "upload"
	downloadSupport = "download"
)

// supportGroups has the files of each group. One that several groups need is printed once.
var supportGroups = []struct {
	name   string
	from   fs.FS
	folder string
	files  string
}{
	{jsonSupport, wirejson.Sources, ".", "errors shape keys write write_numbers write_text quick quick_objects quick_numbers quick_floats quick_text scan advice read read_objects read_scalars"},
	{codecSupport, supportFiles, "support", "methods json_methods"},
	{flagsSupport, supportFiles, "support", "flags"},
	{rangesSupport, supportFiles, "support", "ranges"},
	{numbersSupport, supportFiles, "support", "numbers"},
	{rpcSupport, supportFiles, "support", "rpc http_server http_client link_client"},
	{serveSupport, supportFiles, "support", "link_server"},
	{edgeSupport, supportFiles, "support", "edge"},
	{publishSupport, supportFiles, "support", "publish"},
	{eventSupport, supportFiles, "support", "deadline records outlet events events_link events_http"},
	{uploadSupport, supportFiles, "support", "link_server deadline transfers upload"},
	{downloadSupport, supportFiles, "support", "link_server deadline records outlet transfers download"},
}

// useRPCSupport also brings the codec's code, which a library with no messages of its own would lack.
func (g *generator) useRPCSupport() {
	g.supports[rpcSupport], g.supports[codecSupport], g.supports[jsonSupport] = true, true, true
}

// supportCode returns the declarations of each group that is used, and adds their imports.
func (g *generator) supportCode() ([][]byte, error) {
	var code [][]byte
	printed := map[string]bool{}
	for _, group := range supportGroups {
		for name := range strings.FieldsSeq(group.files) {
			if name = path.Join(group.folder, name+".go"); !g.supports[group.name] || printed[name] {
				continue
			}
			printed[name] = true
			text, err := fs.ReadFile(group.from, name)
			if err != nil {
				return nil, err
			}
			code = append(code, g.takeImports(text))
		}
	}
	return code, nil
}

// takeImports adds the imports of a support file, and returns what follows them.
func (g *generator) takeImports(file []byte) []byte {
	_, rest, _ := bytes.Cut(file[bytes.Index(file, []byte("package ")):], []byte("\n\n"))
	if bytes.HasPrefix(rest, []byte("import ")) {
		var imports []byte
		imports, rest, _ = bytes.Cut(rest, []byte("\n\n"))
		for word := range bytes.FieldsSeq(imports) {
			if word[0] == '"' {
				g.std(string(word[1 : len(word)-1]))
			}
		}
	}
	return file[len(file)-len(rest)-1:]
}
