package load

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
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
	s.report.Add(file.Mistakes...)
	s.report.Report(file.NearMisses()...)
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
	if header.Name.Text == "" {
		return nil
	}
	if target := s.Find(from.Source.Path, header.Name); target != nil {
		if target.state == visiting {
			s.reportCycle(header, target)
			return nil
		}
		s.use(target)
		return target
	}
	if s.report.Full() {
		return nil
	}
	advice, fixes := s.suggestFile(from, header.Name)
	s.report.Suggestf(header.Name.Span, fixes, "cannot find %q beside this file or on the search path%s", header.Name.Text, advice)
	return nil
}

// Find returns the file that an include in the file at a path names, or nil.
func (s *Set) Find(from string, name syntax.Name) *File {
	for _, folder := range slices.Concat(s.files.folders(from), s.searchPath(from)) {
		if target := s.findIn(folder, name); target != nil {
			return target
		}
	}
	return nil
}

// findIn returns the file that an include names from one folder, or nil. Where ".." follows a link
// it can be read in two ways, of which a C compiler's comes first.
func (s *Set) findIn(folder string, name syntax.Name) *File {
	followed, asWritten := s.files.join(folder, name.Text), s.files.joinAsWritten(folder, name.Text)
	file := s.parseRegular(followed)
	if followed == asWritten {
		return file
	}
	other := s.parseRegular(asWritten)
	if file != nil && other != nil && file.Source.Text != other.Source.Text {
		s.report.Warnf(name.Span, `this is %s, and not %s, as ".." follows a link; remove the one that is not meant, or include it by a path with no ".."`,
			followed, asWritten)
	}
	return cmp.Or(file, other)
}

func (s *Set) parseRegular(path string) *File {
	info, err := s.files.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return s.parse(path, info)
}

func (s *Set) reportCycle(header *syntax.Header, target *File) {
	var paths []string
	for _, file := range s.chain[slices.Index(s.chain, target):] {
		paths = append(paths, file.Source.Path)
	}
	s.report.Errorf(header.Name.Span, "include cycle: %s -> %s", strings.Join(paths, " -> "), target.Source.Path)
}

func (s *Set) suggestFile(from *File, missing syntax.Name) (advice string, fixes []diag.Fix) {
	if isProtobuf(missing.Text) {
		return "; " + protobufAdvice, nil
	}
	var names []string
	for _, neighbour := range s.Neighbours(from) {
		if neighbour != from {
			names = append(names, strings.TrimSuffix(filepath.Base(neighbour.Source.Path), ".rho"))
		}
	}
	if closest := diag.Closest(strings.TrimSuffix(missing.Text, ".rho"), slices.Values(names)); closest != "" {
		return diag.DidYouMean(closest + ".rho"), diag.Replace(missing.Span, `"`+closest+`.rho"`)
	}
	return "", nil
}
