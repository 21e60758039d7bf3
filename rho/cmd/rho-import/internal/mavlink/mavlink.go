// Package mavlink drafts schemas from MAVLink's XML.
package mavlink

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/cmd/rho-import/internal/draft"
	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
)

// Config is what the command line says.
type Config struct {
	// Folders are tried for an include that is not beside its file.
	Folders   []string
	Namespace string
	// IDs replaces the ids of messages, by name.
	IDs map[string]uint64
	// Bytes names the arrays of char that are not text, as MESSAGE.field.
	Bytes []string
}

type converter struct {
	config *Config
	report *draft.Report
	byPath map[string]*file
	// files has each after those that it includes.
	files []*file
	enums map[string]*enum
	// unused holds the flags that have named nothing yet.
	unused map[string]bool
}

type file struct {
	root    *element
	draft   *draft.File
	version string
	// loaded is false while its includes are being read.
	loaded bool
}

// Read drafts the files at the paths, and all that they include.
func Read(paths []string, config *Config, report *draft.Report) (drafts []*draft.File) {
	c := &converter{config: config, report: report, byPath: map[string]*file{}, enums: map[string]*enum{}, unused: map[string]bool{}}
	for name := range config.IDs {
		c.unused["--id "+name] = true
	}
	for _, name := range config.Bytes {
		c.unused["--bytes "+name] = true
	}
	for _, path := range slices.Sorted(slices.Values(paths)) {
		c.load(path)
	}
	if report.Failed() {
		return nil
	}
	for _, f := range c.files {
		for _, e := range grouped(f.root, "enums", "enum") {
			c.addEnum(f, e)
		}
	}
	var fields []*field
	for _, f := range c.files {
		for _, e := range grouped(f.root, "messages", "message") {
			fields = append(fields, c.addMessage(f, e)...)
		}
	}
	// An enum's width follows from all of the fields that use it.
	for _, name := range slices.Sorted(maps.Keys(c.enums)) {
		c.enums[name].declare(report)
	}
	for _, field := range fields {
		field.define()
	}
	for _, f := range c.files {
		comments := f.root.takeComments()
		f.draft.Comments.Above, f.draft.Comments.Below = append(comments.Above, f.draft.Comments.Above...), comments.Below
		slices.SortStableFunc(f.draft.Items, func(a, b *draft.Item) int { return a.At.Start - b.At.Start })
		f.root.reportUnread(report)
		drafts = append(drafts, f.draft)
	}
	for _, flag := range slices.Sorted(maps.Keys(c.unused)) {
		report.Errorf(diag.Span{}, "%s names nothing that it could apply to", flag)
	}
	return drafts
}

func grouped(root *element, group, name string) (found []*element) {
	for _, e := range root.all(group) {
		found = append(found, e.all(name)...)
	}
	return found
}

func (c *converter) load(path string) *file {
	key, _ := filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(key); err == nil {
		key = resolved
	}
	if f := c.byPath[key]; f != nil {
		return f
	}
	name := filepath.Base(path)
	f := &file{draft: &draft.File{
		Path: strings.TrimSuffix(name, filepath.Ext(name)) + ".rho", At: diag.WholeFile(path),
		Origin: name, Wire: "MAVLink", Namespace: cmp.Or(c.config.Namespace, "mavlink"),
	}}
	c.byPath[key] = f
	if source := draft.Read(path, c.report); source != nil {
		f.root = parse(source, c.report)
	}
	if f.root == nil {
		return f
	}
	for _, include := range f.root.all("include") {
		found := c.find(filepath.Dir(path), include.text())
		if found == "" {
			c.report.Errorf(include.at, "cannot find %s; give the folder that it is in with -I", include.text())
		} else if other := c.load(found); other.loaded {
			f.draft.Includes = append(f.draft.Includes, other.draft)
		} else if other.root != nil {
			c.report.Warnf(include.at, "this include is left out, as it closes a cycle")
		}
	}
	for _, e := range f.root.all("version", "dialect") {
		if e.name == "version" {
			f.version = e.text()
		}
		f.draft.Comments.Above = append(f.draft.Comments.Above, "MAVLink "+e.name+": "+e.text())
	}
	f.loaded, c.files = true, append(c.files, f)
	return f
}

func (c *converter) find(beside, name string) string {
	if filepath.IsAbs(name) && draft.IsFile(name) {
		return name
	}
	for _, folder := range append([]string{beside}, c.config.Folders...) {
		if path := filepath.Join(folder, filepath.FromSlash(name)); draft.IsFile(path) {
			return path
		}
	}
	return ""
}

// newItem reads what messages, fields, enums and entries all have.
func (c *converter) newItem(kind draft.Kind, e *element) *draft.Item {
	item := &draft.Item{Kind: kind, Name: e.take("name"), At: e.at}
	if !naming.IsIdentifier(item.Name) {
		c.report.Errorf(e.at, `<%s> needs a name of letters, digits and "_", and has %q`, e.name, item.Name)
	}
	if kind == draft.Field {
		item.Comments.Add(e.text())
	}
	for _, description := range e.all("description") {
		item.Comments.Add(description.text())
	}
	for _, mark := range e.all("wip", "superseded", "deprecated") {
		notice := map[string]string{"wip": "Work in progress", "superseded": "Superseded", "deprecated": "Deprecated"}[mark.name]
		if since := mark.take("since"); since != "" {
			notice += " since " + since
		}
		if replacement := mark.take("replaced_by"); replacement != "" {
			notice += "; replaced by " + replacement
		}
		if date := mark.take("remove_on_date"); date != "" {
			notice += "; to be removed in " + date
		}
		if mark.name == "deprecated" {
			item.Annotate("deprecated", strings.TrimSpace(cmp.Or(strings.TrimLeft(strings.TrimPrefix(notice, "Deprecated"), "; "), "marked so in MAVLink")))
		} else {
			item.Comments.Add(notice + ".")
		}
		item.Comments.Add(mark.text())
		for _, description := range mark.all("description") {
			item.Comments.Add(description.text())
		}
	}
	return item
}

// keepComments gives an item the XML comments of its element. Its members must have taken theirs.
func keepComments(item *draft.Item, e *element) {
	comments := e.takeComments()
	item.Comments.Above = append(item.Comments.Above, comments.Above...)
	item.Comments.Below = append(item.Comments.Below, comments.Below...)
}

// nameType turns GPS_RAW_INT into GpsRawInt.
func nameType(item *draft.Item) {
	if item.Name == strings.ToUpper(item.Name) {
		item.Name = strings.ToLower(item.Name)
	}
	item.Name = naming.GoExported(item.Name)
	item.Spare = item.Name + naming.Pascal(string(item.Kind))
}
