package gazelle

import (
	"bytes"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
)

// Gazelle writes only BUILD files. When it removes the rule of a copy or a baseline, it names
// the file in a directive. The rule rho_update then deletes both the file and the directive.
const staleFileDirective = "rho_stale_file"

// sourceTestsAfter returns the rho_checked_in and rho_breaking_test rules that the package will have.
func (p *plan) sourceTestsAfter() []*rule.Rule {
	rules := slices.DeleteFunc(p.existingSourceTests(), func(r *rule.Rule) bool { return p.adopted[r] || slices.Contains(p.stale, r) })
	for _, t := range p.sourceTests {
		rules = append(rules, t.rule)
	}
	return rules
}

func (d *directory) existingSourceTests() []*rule.Rule {
	return append(d.existing(checkedInKind), d.existing(breakingKind)...)
}

// filesOf returns the files, from this directory, that rules of those two kinds may write.
func (p *plan) filesOf(tests []*rule.Rule) (files []string) {
	for _, r := range tests {
		if baseline := p.localName(r.AttrString("baseline")); baseline != "" {
			files = append(files, path.Clean(baseline))
		} else if k := p.kindOfLibrary(r.AttrString("library")); k != nil {
			for _, name := range k.files {
				files = append(files, path.Join(r.AttrString("directory"), name))
			}
		}
	}
	return files
}

// kindOfLibrary goes by the name where the rule is not to be seen, and returns nil if that does not tell.
func (p *plan) kindOfLibrary(label string) *kind {
	r := p.ruleNamed(p.localName(label))
	for _, k := range libraryKinds {
		if r != nil && k.matches(p.config, r) || r == nil && strings.HasSuffix(label, k.suffix) {
			return k
		}
	}
	return nil
}

// findStaleFiles also takes over the stale copies of Go, where Gazelle maintains copies.
func (d *directory) findStaleFiles() []string {
	if d.file == nil || d.mode == disableMode {
		return nil
	}
	files := d.marked(staleFileDirective)
	if d.managesCopies {
		for _, folder := range d.staleCopies {
			files = append(files, path.Join(folder, goOutput))
		}
		d.staleCopies = nil
	}
	if len(files) == 0 && (!d.managesSourceTests() || d.existingSourceTests() == nil) {
		return nil
	}
	p := d.makeForecast()
	files = append(files, p.filesOf(d.existingSourceTests())...)
	live := p.filesOf(p.sourceTestsAfter())
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool {
		folder := path.Dir(file)
		// The rule for such a copy is in its own folder.
		inNamespaceFolder := path.Base(file) == goOutput && slices.Contains(d.copied, goKind) &&
			folder != "." && p.goLibraryAt(path.Join(d.importPath(), folder)) != ""
		return slices.Contains(live, file) || inNamespaceFolder || !d.isOurFile(file)
	})
}

// isOurFile reports whether a file is there, and is not hand-written under the name of a generated one.
func (d *directory) isOurFile(file string) bool {
	text, err := os.ReadFile(d.abs(file))
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	isCode := path.Base(file) == goOutput || isOutputBesideGo(path.Base(file))
	return err == nil && filepath.IsLocal(file) && (!isCode || bytes.Contains(firstLine, []byte(banner)))
}

// markStaleFiles does not report, since under -strict the directive would never be written.
func (d *directory) markStaleFiles() {
	if d.file == nil || d.mode == disableMode {
		return
	}
	for _, file := range d.staleFiles {
		log.Printf("%s: no rule writes this any more; \"bazel run //:%s\" removes it", d.abs(file), d.root().updateName())
	}
	d.mark(staleFileDirective, d.staleFiles)
}
