package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testtext"
)

func addSeeds(f *testing.F, extension string) {
	for name, text := range readTree(f, testdata) {
		if filepath.Ext(name) == extension {
			f.Add(text)
		} else if archive, err := testtext.ReadArchive(filepath.Join(testdata, name)); err == nil && filepath.Ext(name) == ".txtar" {
			for _, file := range archive.Files {
				if filepath.Ext(file.Name) == extension {
					f.Add(string(file.Data))
				}
			}
		}
	}
}

// fuzz puts the input in the place of a sample's file. Whatever is written must pass check, as transcript sees to.
func fuzz(f *testing.F, sample, name string, flags ...string) {
	addSeeds(f, filepath.Ext(name))
	files := readTree(f, filepath.Join(testdata, sample))
	f.Fuzz(func(t *testing.T, text string) {
		files[name] = text
		got := transcript(t, files, append([]string{samples[sample]}, flags...)...)
		// No text may break out of a comment or a string.
		if strings.Contains(got, "as a schema: expected") || strings.Contains(got, "\x1b") {
			t.Error(got)
		}
	})
}

func FuzzProto(f *testing.F) {
	fuzz(f, "pump", "pump/pump.proto", "--max-length=3", "--max-size=3", "--max-count=3")
}

func FuzzOptions(f *testing.F) {
	fuzz(f, "pump", "pump/pump.options", "--max-length=3", "--max-size=3", "--max-count=3")
}

func FuzzXML(f *testing.F) { fuzz(f, "drone", "drone.xml") }
