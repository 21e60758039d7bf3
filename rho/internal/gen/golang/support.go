package golang

import (
	"embed"
	"go/parser"
	"go/token"
	"io/fs"
	"strconv"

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
)

var supportGroups = []struct {
	name  string
	from  fs.FS
	files []string
}{
	{jsonSupport, wirejson.Sources, []string{"errors.go", "shape.go", "write.go", "scan.go", "advice.go", "read.go", "read_objects.go", "read_scalars.go"}},
	{codecSupport, supportFiles, []string{"support/methods.go"}},
	{flagsSupport, supportFiles, []string{"support/flags.go"}},
	{rangesSupport, supportFiles, []string{"support/ranges.go"}},
	{numbersSupport, supportFiles, []string{"support/numbers.go"}},
	{rpcSupport, supportFiles, []string{"support/rpc.go", "support/http_server.go", "support/http_client.go", "support/link_client.go"}},
}

// supportCode returns the declarations of each group that is used, and adds their imports.
func (g *generator) supportCode() ([]byte, error) {
	var code []byte
	for _, group := range supportGroups {
		for _, name := range group.files {
			if !g.supports[group.name] {
				break
			}
			text, err := fs.ReadFile(group.from, name)
			if err != nil {
				return nil, err
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
			if err != nil {
				return nil, err
			}
			for _, spec := range file.Imports {
				path, err := strconv.Unquote(spec.Path.Value)
				if err != nil {
					return nil, err
				}
				g.std(path)
			}
			end := file.Name.End()
			if len(file.Decls) > 0 {
				end = file.Decls[len(file.Decls)-1].End()
			}
			code = append(code, text[end-file.FileStart+1:]...)
		}
	}
	return code, nil
}
