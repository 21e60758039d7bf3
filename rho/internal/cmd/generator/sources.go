package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// schemaTarget is a rho_schema.
type schemaTarget struct {
	Label string
	Srcs  []source
	Deps  []string
}

// sources is a graph of rho_schema targets, and the schema that they make together.
type sources struct {
	*schema.Schema
	own     []string
	targets map[string]*schemaTarget
	// holders gives, by a file's name, the targets that have it in srcs.
	holders map[string][]*schemaTarget
	byName  map[string]*schema.File
}

// loadSources reads a request's schemas, and checks that the targets describe them truly.
func loadSources(r *request) (*sources, error) {
	s := &sources{own: r.own, targets: map[string]*schemaTarget{}, holders: map[string][]*schemaTarget{}}
	files := declaredFiles{}
	for _, target := range r.schemas {
		s.targets[target.Label] = target
		for _, src := range target.Srcs {
			files[src.Name] = src
			s.holders[src.Name] = append(s.holders[src.Name], target)
		}
	}
	var err error
	if s.Schema, err = s.load(files); err != nil {
		return nil, s.explainMissingIncludes(err)
	}
	s.byName = map[string]*schema.File{}
	for _, file := range s.Files {
		s.byName[file.Path] = file
	}

	var report diag.Reporter
	for _, target := range r.schemas {
		s.checkDirectDeps(target, &report)
	}
	s.checkSplit(r, &report)
	return s, report.Err()
}

// includable returns the sources that a target's files may include: its own, then those of its direct dependencies.
func (s *sources) includable(target *schemaTarget) []source {
	srcs := slices.Clone(target.Srcs)
	for _, dep := range target.Deps {
		srcs = append(srcs, s.targets[dep].Srcs...)
	}
	return srcs
}

func (s *sources) load(files declaredFiles) (*schema.Schema, error) {
	roots := map[*schemaTarget][]string{}
	searchPath := func(name string) []string {
		target := s.holders[name][0]
		if roots[target] == nil {
			for _, src := range s.includable(target) {
				if !slices.Contains(roots[target], src.Root) {
					roots[target] = append(roots[target], src.Root)
				}
			}
		}
		// A file's own root comes first, so that it means the same to every consumer.
		return append([]string{files[name].Root}, roots[target]...)
	}
	return schema.Loader{FS: files, FileSearchPath: searchPath}.Load(slices.Collect(maps.Keys(files))...)
}

// explainMissingIncludes adds the remedy under Bazel, where a file that is on disk may still be undeclared.
func (s *sources) explainMissingIncludes(err error) error {
	var mistakes diag.List
	if !errors.As(err, &mistakes) {
		return err
	}
	for i, mistake := range mistakes {
		if strings.HasPrefix(mistake.Message, `cannot find "`) {
			mistakes[i].Notes = append(mistake.Notes, diag.Note{Message: fmt.Sprintf(
				"add that file to the srcs of %s, or its rho_schema to the deps", s.holders[mistake.Span.Position().Path][0].Label)})
		}
	}
	return mistakes
}

func (s *sources) checkDirectDeps(target *schemaTarget, report *diag.Reporter) {
	allowed := map[string]bool{}
	for _, src := range s.includable(target) {
		allowed[src.Name] = true
	}
	for _, src := range target.Srcs {
		for _, include := range s.byName[src.Name].Includes {
			if !allowed[include.File.Path] {
				report.Errorf(include.Span, "%s is not in a direct dependency; add %q to the deps of %s",
					include.File.Path, s.holders[include.File.Path][0].Label, target.Label)
			}
		}
	}
}

// filesOf returns the srcs of those of the given targets that are in the graph, each once.
func (s *sources) filesOf(labels []string) []*schema.File {
	var files []*schema.File
	seen := map[string]bool{}
	for _, label := range labels {
		if target := s.targets[label]; target != nil {
			for _, src := range target.Srcs {
				if !seen[src.Name] {
					seen[src.Name] = true
					files = append(files, s.byName[src.Name])
				}
			}
		}
	}
	return files
}

// ownWarnings leaves out the warnings that building a dependency has already shown.
func (s *sources) ownWarnings() diag.List {
	own := s.filesOf(s.own)
	isOwn := func(at diag.Span) bool { return slices.Contains(own, s.byName[at.Position().Path]) }
	return slices.DeleteFunc(slices.Clone(s.Warnings), func(warning diag.Diagnostic) bool { return !isOwn(warning.Span) })
}
