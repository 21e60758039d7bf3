package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
)

// A module is the public packages that some patterns match.
type module struct {
	path     string
	public   []*types.Package
	importer types.Importer
}

type listed struct {
	ImportPath, Name, Export string
	DepOnly                  bool
	Module                   struct{ Path string }
}

// list compiles packages and all that they import.
func list(dir string, patterns ...string) (packages []listed, err error) {
	cmd := exec.Command("go", append([]string{"list", "-export", "-deps", "-json=ImportPath,Name,Export,DepOnly,Module"}, patterns...)...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var p listed
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

func load(dir string, patterns []string) (*module, error) {
	packages, err := list(dir, patterns...)
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", patterns, err)
	}
	exports := map[string]string{}
	for _, p := range packages {
		exports[p.ImportPath] = p.Export
	}
	m := &module{importer: importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		if exports[path] == "" {
			return nil, fmt.Errorf("the API no longer reaches %s", path)
		}
		return os.Open(exports[path])
	})}
	for _, p := range packages {
		if p.DepOnly || p.Name == "main" || strings.Contains(p.ImportPath+"/", "/internal/") {
			continue
		}
		imported, err := m.importer.Import(p.ImportPath)
		if err != nil {
			return nil, err
		}
		m.path, m.public = p.Module.Path, append(m.public, imported)
	}
	if len(m.public) == 0 {
		return nil, fmt.Errorf("%s match no public package", patterns)
	}
	return m, nil
}

func (m *module) owns(p *types.Package) bool { return strings.HasPrefix(p.Path()+"/", m.path+"/") }
