package draft

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rules-rho/rules_rho/rho/internal/base/diag"
	"github.com/rules-rho/rules_rho/rho/internal/front/syntax"
)

var xmlEncoding = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)

// IsFile reports whether there is an ordinary file at a path.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Read returns a file's text, or nil after reporting why it cannot.
func Read(path string, report *Report) *diag.Source {
	data, err := readLimited(path)
	if err != nil {
		if withPath := (*fs.PathError)(nil); errors.As(err, &withPath) {
			err = withPath.Err
		}
		report.Errorf(diag.WholeFile(path), "%v", err)
		return nil
	}
	declared := encoding.Nop
	if match := xmlEncoding.FindSubmatch(data); match != nil {
		if named, err := htmlindex.Get(string(match[1])); err == nil && !strings.HasPrefix(strings.ToLower(string(match[1])), "utf") {
			declared = named
		}
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(declared.NewDecoder()), data); err != nil {
		report.Errorf(diag.WholeFile(path), "%v; save the file as UTF-8", err)
		return nil
	}
	source := diag.NewSource(path, data)
	for i, c := range source.Text {
		if c == 0 || c == utf8.RuneError && !strings.HasPrefix(source.Text[i:], string(utf8.RuneError)) {
			report.Errorf(At(source, i), "the byte 0x%02X is not UTF-8 text; save the file as UTF-8", source.Text[i])
			return nil
		}
	}
	return source
}

func readLimited(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not a file")
	case info.Size() > syntax.MaxFileSize:
		return nil, errors.New("the file is larger than the limit of 16 MiB")
	}
	return os.ReadFile(path)
}

// At returns the place at an offset of a source.
func At(source *diag.Source, offset int) diag.Span {
	offset = max(0, min(offset, len(source.Text)))
	return diag.Span{Source: source, Start: offset, End: offset}
}
