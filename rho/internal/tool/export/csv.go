package export

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rules-rho/rules_rho/rho/schema"
)

const (
	// The headings of the first columns have a space, so that no field's can be the same. Excel needs the mark to read UTF-8.
	firstHeadings = "\uFEFFtime of day (UTC),time elapsed (s),sent by,tx id"
	sheetColumns  = 16384
	sheetRows     = 1 << 20
	// longestName leaves room in a file's name for a number and the extension.
	longestName = 200
)

// CSV writes a file for each message into a folder, which must hold no CSV yet, and returns their paths.
func (e Export) CSV(ctx context.Context, folder string) (paths []string, err error) {
	entries, _ := os.ReadDir(folder) // Making the folder reports what is wrong with it.
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".csv") {
			return nil, fmt.Errorf("%s already has %s; remove the CSV files there, or export to another folder", folder, entry.Name())
		}
	}
	s := &csvSink{folder: folder, tell: e.Tell, forms: forms{}, byType: map[*schema.Message]table{}, byName: map[string][]*sheet{}}
	defer func() {
		for _, sheet := range s.sheets {
			paths, err = append(paths, sheet.file.Name()), cmp.Or(err, sheet.file.Close())
		}
	}()
	return nil, e.to(ctx, s)
}

type csvSink struct {
	folder string
	tell   func(news string)
	forms  forms
	byType map[*schema.Message]table
	// byName is keyed in lower case, as some file systems are.
	byName map[string][]*sheet
	sheets []*sheet
	row    []byte
}

type table struct {
	*form
	*sheet
}

// A sheet is one file. It takes the messages of every schema that have its name and headings.
type sheet struct {
	name     string
	headings []byte
	file     *os.File
	out      *bufio.Writer
	rows     int
}

func (s *csvSink) add(sample sample) (err error) {
	t, known := s.byType[sample.message]
	if !known {
		if t, err = s.open(sample.message); err != nil {
			return err
		}
		s.byType[sample.message] = t
	}
	row := sample.time.UTC().AppendFormat(s.row[:0], "2006-01-02T15:04:05.000000Z,")
	row = strconv.AppendFloat(row, sample.elapsed.Seconds(), 'f', 6, 64)
	row = append(append(append(row, ','), sample.from.String()...), ',')
	row = strconv.AppendUint(row, uint64(sample.txID), 10)
	s.row = append(t.appendCells(row, sample.wire), "\r\n"...)
	if t.rows++; t.rows == sheetRows {
		s.tell(fmt.Sprintf("%s has more than the %d rows that a spreadsheet opens", t.file.Name(), sheetRows))
	}
	_, err = t.out.Write(s.row)
	return err
}

func (s *csvSink) open(message *schema.Message) (t table, err error) {
	if t.form, err = s.forms.ofMessage(message); err != nil {
		return t, err
	}
	name, headings := message.FullName(), append(t.appendHeadings([]byte(firstHeadings), "", ""), "\r\n"...)
	base := name[max(0, len(name)-longestName):]
	key := strings.ToLower(base)
	for _, t.sheet = range s.byName[key] {
		if t.name == name && bytes.Equal(t.headings, headings) {
			return t, nil
		}
	}
	if earlier := len(s.byName[key]); earlier > 0 {
		base += "-" + strconv.Itoa(earlier+1)
	}
	if err := os.MkdirAll(s.folder, 0o777); err != nil {
		return t, err
	}
	file, err := os.OpenFile(filepath.Join(s.folder, base+".csv"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return t, err
	}
	t.sheet = &sheet{name: name, headings: headings, file: file, out: bufio.NewWriterSize(file, 16<<10)}
	s.sheets, s.byName[key] = append(s.sheets, t.sheet), append(s.byName[key], t.sheet)
	if columns := bytes.Count(t.appendCells(nil, nil), []byte(",")) + strings.Count(firstHeadings, ",") + 1; columns > sheetColumns {
		s.tell(fmt.Sprintf("%s has %d columns, and a spreadsheet opens %d", file.Name(), columns, sheetColumns))
	}
	_, err = t.out.Write(headings)
	return t, err
}

func (s *csvSink) finish() (err error) {
	for _, sheet := range s.sheets {
		err = cmp.Or(err, sheet.out.Flush())
	}
	return err
}
