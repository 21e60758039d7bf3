package protobuf

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/linker"
	"github.com/bufbuild/protocompile/protoutil"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/nanopb"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// file is a .proto file that is being converted.
type file struct {
	*converter
	descriptor protoreflect.FileDescriptor
	draft      *draft.File
	// source and parsed are nil for a file that is built in.
	source   *diag.Source
	parsed   linker.Result
	comments map[int]*draft.Comments
	rules    nanopb.Rules
	options  nanopb.Options
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func (c *converter) newFile(descriptor protoreflect.FileDescriptor) *file {
	name := descriptor.Path()
	f := &file{converter: c, descriptor: descriptor, source: c.sources[name], draft: &draft.File{
		Path: withoutExtension(name) + ".rho", At: diag.WholeFile(name), Origin: name, Wire: "protobuf", Namespace: string(descriptor.Package()),
	}}
	if f.source != nil {
		f.parsed = c.results[name]
		f.draft.At = diag.WholeFile(f.source.Path)
		f.comments, f.draft.Comments = sortComments(f.parsed.AST())
		optionsPath := withoutExtension(filepath.ToSlash(f.source.Path)) + ".options"
		if !draft.IsFile(optionsPath) {
			optionsPath = c.find(withoutExtension(name) + ".options")
		}
		if optionsPath != "" {
			if source := draft.Read(optionsPath, c.report); source != nil {
				f.rules.Add(source, c.report)
			}
		}
	}
	f.options = f.ownOptions(descriptor, name)
	return f
}

func (f *file) at(d protoreflect.Descriptor) diag.Span {
	if f.parsed == nil || d.Parent() == nil {
		return f.draft.At
	}
	node := f.parsed.Node(protoutil.ProtoFromDescriptor(d))
	if node == nil {
		return f.at(d.Parent())
	}
	return draft.At(f.source, f.parsed.AST().NodeInfo(node).Start().Offset)
}

func (f *file) commentsOf(d protoreflect.Descriptor) draft.Comments {
	return *cmp.Or(f.comments[f.at(d).Start], &draft.Comments{})
}

func (f *file) newItem(kind draft.Kind, name string, d protoreflect.Descriptor) *draft.Item {
	item := &draft.Item{Kind: kind, Name: name, At: f.at(d), Comments: f.commentsOf(d)}
	if isDeprecated(d) {
		item.Annotate("deprecated", "marked so in "+path.Base(f.descriptor.Path()))
	}
	return item
}

func isDeprecated(d protoreflect.Descriptor) bool {
	options, ok := d.Options().(interface{ GetDeprecated() bool })
	return ok && options.GetDeprecated()
}

// localName is a type's name without its package, such as "Config.Role".
func localName(d protoreflect.Descriptor) string {
	return strings.TrimPrefix(string(d.FullName()), string(d.ParentFile().Package())+".")
}

// patternName is the name that nanopb matches a pattern with.
func (f *file) patternName(d protoreflect.Descriptor) string {
	const stripPackage, flatten, packageInitials = 1, 2, 3
	switch d.(type) {
	case protoreflect.MessageDescriptor, protoreflect.EnumDescriptor:
	default:
		if message, ok := d.Parent().(protoreflect.MessageDescriptor); ok {
			return f.patternName(message) + "." + string(d.Name())
		}
	}
	prefix := cmp.Or(f.options.Package, string(f.descriptor.Package()))
	switch f.options.Get("mangle_names") {
	case flatten:
		return string(d.Name())
	case stripPackage:
		prefix = ""
	case packageInitials:
		prefix = ""
		for part := range strings.SplitSeq(string(f.descriptor.Package()), ".") {
			prefix += part[:min(1, len(part))]
		}
	}
	return strings.TrimPrefix(prefix+"."+localName(d), ".")
}

// ownOptions returns what is set on a descriptor itself: by the .options file, inline, and then on the command line.
func (f *file) ownOptions(d protoreflect.Descriptor, name string) nanopb.Options {
	return f.rules.For(name).With(f.inlineOptions(d)).With(f.config.Rules.For(name))
}

// inlineOptions also reports the options that are not nanopb's.
func (f *file) inlineOptions(d protoreflect.Descriptor) (options nanopb.Options) {
	if f.source == nil {
		return options
	}
	others := map[string]bool{}
	d.Options().ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch name := field.TextName(); {
		case field.Number() == nanopb.Extension && field.Message() != nil && !field.IsList():
			options = nanopb.FromInline(value.Message(), f.at(d), f.report)
		case field.IsExtension():
			others["("+string(field.FullName())+")"] = true
		case name == "deprecated" && d.Parent() != nil, name == "map_entry", name == "allow_alias", name == "features":
		default:
			others[name] = true
		}
		return true
	})
	if field, ok := d.(protoreflect.FieldDescriptor); ok && field.JSONName() != jsonName(field) {
		others["json_name"] = true
	}
	if len(others) > 0 {
		f.report.Oncef(f.at(d), "options that a schema has no place for are not carried over: %s", strings.Join(slices.Sorted(maps.Keys(others)), ", "))
	}
	return options
}

// jsonName is the one that a field has with no option.
func jsonName(field protoreflect.FieldDescriptor) string {
	words := strings.Split(string(field.Name()), "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
