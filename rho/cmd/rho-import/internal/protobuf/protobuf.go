// Package protobuf drafts schemas from .proto files, and reads them as nanopb does.
package protobuf

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/linker"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/nanopb"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Config is what the command line says.
type Config struct {
	// Roots holds the folders that imports start from.
	Roots []string
	// Rules overrides the files' own options.
	Rules nanopb.Rules
	// MaxLength, MaxSize and MaxCount bound the text, bytes and lists that have no bound, unless they are 0.
	MaxLength, MaxSize, MaxCount uint16
	// Namespace is for the files that have no package.
	Namespace string
}

type converter struct {
	loader
	config *Config
	// results holds every file that was compiled, and files those that are converted.
	results map[string]linker.Result
	files   map[string]*file
	types   map[protoreflect.FullName]*declared
	calls   []call
	// waiting holds the work that naming a type or a file has brought.
	waiting []func()
}

// Read drafts the files at the paths, and those whose types they use.
func Read(paths []string, config *Config, report *draft.Report) []*draft.File {
	c := &converter{
		loader: loader{roots: slices.Clone(config.Roots), report: report, sources: map[string]*diag.Source{}, trees: map[string]*ast.FileNode{}},
		config: config, results: map[string]linker.Result{}, files: map[string]*file{}, types: map[protoreflect.FullName]*declared{},
	}
	given := c.load(paths)
	if given == nil {
		return nil
	}
	for _, descriptor := range given {
		c.collect(descriptor)
	}
	for _, descriptor := range given {
		if isNanopb(descriptor.Path()) {
			report.Warnf(diag.WholeFile(c.sources[descriptor.Path()].Path), "this declares nanopb's options, so it is not imported")
		} else {
			c.fileOf(descriptor)
		}
	}
	for ; len(c.waiting) > 0; c.waiting = c.waiting[1:] {
		c.waiting[0]()
	}
	c.reportCycles()
	for _, call := range c.calls {
		call.fill()
	}
	for _, name := range slices.Sorted(maps.Keys(c.sources)) {
		if c.files[name] == nil && !isNanopb(name) {
			report.Warnf(diag.WholeFile(c.sources[name].Path), "no field or rpc uses this file's types, so it is not imported; name it on the command line to have it")
		}
	}
	config.Rules.ReportUnmatched(report)
	return c.drafts()
}

func (c *converter) collect(f linker.File) {
	result, ok := f.(linker.Result)
	if !ok || c.results[f.Path()] != nil {
		return
	}
	c.results[f.Path()] = result
	for i := range f.Imports().Len() {
		c.collect(f.FindImportByPath(f.Imports().Get(i).Path()))
	}
}

func (c *converter) drafts() (drafts []*draft.File) {
	namespace := c.config.Namespace
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		f := c.files[name]
		f.rules.ReportUnmatched(c.report)
		f.draft.Items = slices.DeleteFunc(f.draft.Items, func(item *draft.Item) bool { return item.Kind == draft.Block })
		slices.SortStableFunc(f.draft.Items, func(a, b *draft.Item) int { return a.At.Start - b.At.Start })
		drafts = append(drafts, f.draft)
		if f.draft.Namespace != "" {
			// A file with no namespace would join this one.
			namespace = cmp.Or(namespace, "protocol")
		}
	}
	for _, file := range drafts {
		file.Namespace = cmp.Or(file.Namespace, namespace)
	}
	return drafts
}

// fileOf converts all of a file, or of one that is built in only the types that are used.
func (c *converter) fileOf(descriptor protoreflect.FileDescriptor) *file {
	f := c.files[descriptor.Path()]
	if f != nil {
		return f
	}
	f = c.newFile(descriptor)
	c.files[descriptor.Path()] = f
	if f.source != nil {
		c.waiting = append(c.waiting, func() {
			f.declareAll(descriptor)
			for service := range all(descriptor.Services()) {
				f.addService(service)
			}
		})
	}
	return f
}

// scope is a file or a message.
type scope interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
	Extensions() protoreflect.ExtensionDescriptors
}

func (f *file) declareAll(s scope) {
	for enum := range all(s.Enums()) {
		f.typeOf(enum)
	}
	for message := range all(s.Messages()) {
		// A map's entry is declared only if its field is kept.
		if !message.IsMapEntry() {
			f.typeOf(message)
			f.declareAll(message)
		}
	}
	for extension := range all(s.Extensions()) {
		f.report.Warnf(f.at(extension), "the extension %s is left out; declare it as a field of %s", extension.Name(), extension.ContainingMessage().FullName())
		f.add(f.leftOut(extension, "the extension "+string(extension.Name())))
	}
}

func (f *file) add(item *draft.Item) { f.draft.Items = append(f.draft.Items, item) }

func (f *file) leftOut(d protoreflect.Descriptor, what string) *draft.Item {
	gap := draft.LeftOut(what, f.commentsOf(d))
	gap.At = f.at(d)
	return gap
}

func all[T any](list interface {
	Len() int
	Get(int) T
}) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range list.Len() {
			if !yield(list.Get(i)) {
				return
			}
		}
	}
}
