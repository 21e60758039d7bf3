// Package nanopb reads nanopb's options, from .options files and from within .proto files.
package nanopb

import (
	"context"
	_ "embed"
	"maps"
	"sync"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
)

// Proto stands in for nanopb.proto.
//
//go:embed nanopb.proto
var Proto string

// Extension is the field that holds the options within a .proto file's own.
const Extension = 1010

// The values of the option "type".
const (
	Callback = 1
	Ignore   = 3
	Pointer  = 4
	Inline   = 5
)

var descriptor = sync.OnceValue(func() protoreflect.MessageDescriptor {
	source := &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(map[string]string{"nanopb.proto": Proto})}
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(source)}
	files, err := compiler.Compile(context.Background(), "nanopb.proto")
	if err != nil {
		panic(err)
	}
	return files[0].Messages().ByName("NanoPBOptions")
})

// Options holds the options that are set, by name. A bool is 0 or 1.
type Options struct {
	numbers map[string]int64
	// Package replaces the file's in the names that patterns match.
	Package string
}

// Lookup returns an option, and whether it is set.
func (o Options) Lookup(name string) (int64, bool) {
	value, ok := o.numbers[name]
	return value, ok
}

// Get returns an option, or 0.
func (o Options) Get(name string) int64 { return o.numbers[name] }

// Is reports whether a bool is true.
func (o Options) Is(name string) bool { return o.numbers[name] != 0 }

// With returns o, overridden by what is set in later.
func (o Options) With(later Options) Options {
	if len(later.numbers) > 0 {
		merged := maps.Clone(later.numbers)
		for name, value := range o.numbers {
			if _, ok := merged[name]; !ok {
				merged[name] = value
			}
		}
		o.numbers = merged
	}
	if later.Package != "" {
		o.Package = later.Package
	}
	return o
}

// FromInline reads the value of the Extension, whichever nanopb.proto declared it.
func FromInline(value protoreflect.Message, at diag.Span, report *draft.Report) Options {
	message := dynamicpb.NewMessage(descriptor())
	data, err := proto.Marshal(value.Interface())
	if err == nil {
		err = proto.Unmarshal(data, message)
	}
	if err != nil || len(message.GetUnknown()) > 0 {
		report.Warnf(at, "a nanopb option here is not one that the importer knows, and has no effect")
	}
	return fromMessage(message, at, report)
}

func fromMessage(message protoreflect.Message, at diag.Span, report *draft.Report) Options {
	o, fields := Options{numbers: map[string]int64{}}, descriptor().Fields()
	firstUnused := fields.ByName("long_names").Index()
	for i := range fields.Len() {
		field := fields.Get(i)
		if !message.Has(field) {
			continue
		}
		name, value := string(field.Name()), message.Get(field)
		switch {
		case i >= firstUnused:
			report.Oncef(at, "the option %s shapes only nanopb's own C, and is not carried over", name)
		case field.Kind() == protoreflect.StringKind:
			o.Package = value.String()
		case field.Kind() == protoreflect.EnumKind:
			if field.Enum().Values().ByNumber(value.Enum()) == nil {
				report.Errorf(at, "%d is no value of %s", value.Enum(), name)
				continue
			}
			o.numbers[name] = int64(value.Enum())
		case field.Kind() == protoreflect.Uint32Kind:
			o.numbers[name] = int64(value.Uint())
		case field.Kind() == protoreflect.Int32Kind:
			o.numbers[name] = value.Int()
		case value.Bool():
			o.numbers[name] = 1
		default:
			o.numbers[name] = 0
		}
	}
	return o
}
