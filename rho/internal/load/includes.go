package load

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/diag"
	"github.com/rules-rho/rules_rho/rho/internal/syntax"
)

type visitState uint8

const (
	unvisited visitState = iota
	visiting
	visited
)

// use makes a file part of the schema, with all that it includes.
func (s *Set) use(file *File) {
	if file.state != unvisited {
		return
	}
	file.state, file.height, file.Incomplete = visiting, 1, file.Damaged
	s.used = append(s.used, file)
	s.chain = append(s.chain, file)
	s.report.Report(file.mistakes...)
	var deepest *syntax.Header
	for _, header := range file.Headers("include") {
		target := s.include(file, header)
		if target == nil {
			file.Incomplete = true
			continue
		}
		file.Includes = append(file.Includes, Include{Header: header, File: target})
		file.Incomplete = file.Incomplete || target.Incomplete
		if target.height >= file.height {
			file.height, deepest = target.height+1, header
		}
	}
	if file.height == MaxDepth+1 {
		s.report.Errorf(deepest.Name.Span, "includes nest deeper than the limit of %d files", MaxDepth)
	}
	s.chain = s.chain[:len(s.chain)-1]
	file.state = visited
}

// include reads the file that an include line names, or reports why not and returns nil.
func (s *Set) include(from *File, header *syntax.Header) *File {
	if header.Name.Text == "" || s.report.Full() {
		return nil
	}
	folders := slices.Concat(s.files.folders(from.Source.Path), s.searchPath(from.Source.Path))
	for _, folder := range folders {
		path := s.files.join(folder, header.Name.Text)
		info, err := s.files.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		target := s.parse(path, info)
		if target.state == visiting {
			s.reportCycle(header, target)
			return nil
		}
		s.use(target)
		return target
	}
	s.report.Errorf(header.Name.Span, "cannot find %q beside this file or on the search path%s",
		header.Name.Text, s.suggestFile(from, header.Name.Text))
	return nil
}

func (s *Set) reportCycle(header *syntax.Header, target *File) {
	var paths []string
	for _, file := range s.chain[slices.Index(s.chain, target):] {
		paths = append(paths, file.Source.Path)
	}
	s.report.Errorf(header.Name.Span, "include cycle: %s -> %s", strings.Join(paths, " -> "), target.Source.Path)
}

func (s *Set) suggestFile(from *File, missing string) string {
	var names []string
	for _, neighbour := range s.Neighbours(from) {
		if neighbour != from {
			names = append(names, strings.TrimSuffix(filepath.Base(neighbour.Source.Path), ".rho"))
		}
	}
	if closest := diag.Closest(strings.TrimSuffix(missing, ".rho"), slices.Values(names)); closest != "" {
		return fmt.Sprintf("; did you mean %q?", closest+".rho")
	}
	return ""
}
