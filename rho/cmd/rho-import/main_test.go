package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rules-rho/rules_rho/internal/testenv"
	"github.com/rules-rho/rules_rho/internal/testtext"
	"github.com/rules-rho/rules_rho/rho/internal/front/format"
	"github.com/rules-rho/rules_rho/rho/internal/gen"
	"github.com/rules-rho/rules_rho/rho/schema"
)

var update = flag.Bool("update", false, "rewrite what the tests expect")

// samples has the file to import from each folder of testdata.
var samples = map[string]string{"pump": "pump/pump.proto", "drone": "drone.xml"}

func readTree(t testing.TB, folder string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// transcript runs the command in a folder of files. It returns all that was said and written, which must pass check and format.
func transcript(t *testing.T, files map[string]string, args ...string) string {
	folder := t.TempDir()
	testenv.WriteFiles(t, folder, files)
	t.Chdir(folder)
	var stdout, all bytes.Buffer
	status := run(append(slices.Clone(args), "--out=imported"), &stdout, &all)
	fmt.Fprintln(&all, "status", status)
	if status != 0 {
		if _, err := os.Stat("imported"); err == nil {
			t.Error("a run that failed wrote something")
		}
		return all.String()
	}
	for path := range strings.Lines(stdout.String()) {
		text, err := os.ReadFile(strings.TrimSpace(path))
		if result, mistakes := format.Source(path, text); err != nil || mistakes != nil || result.Changed {
			t.Errorf("%s is not formatted: %v %v", path, err, mistakes)
		}
		fmt.Fprintf(&all, "== %s%s", path, text)
	}
	s, err := schema.Loader{}.Load("imported")
	if err == nil {
		err = gen.Check(s)
	}
	if err != nil {
		t.Error(err)
	}
	return all.String()
}

func expect(t *testing.T, path, got string) {
	if *update {
		testenv.WriteFiles(t, filepath.Dir(path), map[string]string{filepath.Base(path): got})
	}
	want, err := os.ReadFile(path)
	if diff := testtext.Diff(string(want), got); err != nil || diff != "" {
		t.Errorf("%s: %v\n%s", path, err, diff)
	}
}

var testdata, _ = filepath.Abs("testdata")

// Each line of a case that begins with "$" is a run.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testdata, "cases", "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := testtext.ReadArchive(path)
			if err != nil {
				t.Fatal(err)
			}
			files, got := map[string]string{}, ""
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			for line := range strings.Lines(string(archive.Comment)) {
				if args, ok := strings.CutPrefix(line, "$ "); ok {
					got += line + transcript(t, files, strings.Fields(args)...)
				}
			}
			expect(t, strings.TrimSuffix(path, "txtar")+"want", got)
		})
	}
}

func TestSamplesHoweverTheyAreSaved(t *testing.T) {
	savings := map[string]func(string) string{
		"clean":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no last line": strings.TrimSpace,
		"UTF-16": func(text string) string {
			var data []byte
			for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
				data = append(data, byte(unit), byte(unit>>8))
			}
			return string(data)
		},
	}
	for sample, root := range samples {
		for name, save := range savings {
			t.Run(sample+"/"+name, func(t *testing.T) {
				files := readTree(t, filepath.Join(testdata, sample))
				for name, text := range files {
					files[name] = save(text)
				}
				expect(t, filepath.Join(testdata, sample+".want"), transcript(t, files, root))
			})
		}
	}
}

func TestEncodingsAndControlCharacters(t *testing.T) {
	const body = "<mavlink><messages><message id='1' name='M'><description>20 \xB0C</description></message></messages></mavlink>"
	for _, c := range []struct{ name, text, want string }{
		{"a.xml", `<?xml version="1.0" encoding="ISO-8859-1"?>` + body, "// 20 °C\nmessage M"},
		{"a.xml", body, "a.xml:1:61: the byte 0xB0 is not UTF-8"},
		{"a.proto", "// a\x1b[2J\u2028message X {}\nmessage M {}", "// a\uFFFD[2J\uFFFDmessage X {}\nmessage M"},
		{"A.PROTO", "// a\u200db\nmessage M {}", "// a\u200db\nmessage M"},
		{"a.xml", strings.Repeat("<a>", 100), "nest deeper than the limit of 64"},
	} {
		if got := transcript(t, map[string]string{c.name: c.text}, c.name); !strings.Contains(got, c.want) {
			t.Errorf("want %q in:\n%s", c.want, got)
		}
	}
}

func TestTheAdviceOfAnErrorSettlesIt(t *testing.T) {
	files := map[string]string{"a.proto": "syntax = 'proto3'; package p; message M { message N { string s = 1; M m = 2; } repeated N n = 1; }"}
	args := []string{"a.proto"}
	for _, advice := range strings.Split(transcript(t, files, args...), "--option '")[1:] {
		option, _, _ := strings.Cut(advice, "'")
		args = append(args, "--option", strings.Replace(option, ":N", ":5", 1))
	}
	if got := transcript(t, files, args...); len(args) != 7 || !strings.Contains(got, "s: string[5]") || !strings.Contains(got, "n: M_N[<=5]") {
		t.Errorf("%q gave:\n%s", args, got)
	}
}

func TestVerboseGivesEveryPlace(t *testing.T) {
	files := map[string]string{"a.proto": "message A { reserved 1; }\nmessage B { reserved 1; }"}
	if got := transcript(t, files, "a.proto"); strings.Contains(got, "a.proto:2:1") || !strings.Contains(got, "and 1 more") {
		t.Error(got)
	}
	if got := transcript(t, files, "a.proto", "-v"); !strings.Contains(got, "a.proto:2:1") || strings.Contains(got, "more") {
		t.Error(got)
	}
}

func TestAnEditedSchemaIsReplacedOnlyByForce(t *testing.T) {
	files := map[string]string{"a.proto": "message A {}", "b.proto": "message B {}", "b.rho": "// Edited.\n"}
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", files)
	var out bytes.Buffer
	if status := run([]string{"a.proto", "b.proto"}, &out, &out); status != 1 || testtext.Diff(files, readTree(t, ".")) != "" {
		t.Fatalf("status %d: %s", status, &out)
	}
	if status := run([]string{"a.proto", "b.proto", "--force"}, &out, &out); status != 0 || !strings.Contains(readTree(t, ".")["b.rho"], "message B") {
		t.Fatalf("status %d: %s", status, &out)
	}
}
