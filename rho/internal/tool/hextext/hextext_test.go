package hextext_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rules-rho/rules_rho/rho/internal/tool/hextext"
)

func TestWhatPeoplePaste(t *testing.T) {
	for _, text := range []string{
		"0100abff", "0100ABFF\n", "01 00 Ab\tfF", "01:00:ab:ff", "0x01, 0x00, 0xAB, 0XFF,\n", "0x1,0x0,0xab,0xff", "0x0100abff",
		"0x010x000xab0xff", "0100 abff", "\uFEFF01 00\r\nab ff\r\n", "01\u00A000\u00A0ab\u00A0ff", "0100a\r\nbff", "\n\n  01\r00\rab\rff",
	} {
		if err := iotest.TestReader(hextext.NewReader(iotest.OneByteReader(strings.NewReader(text))), []byte{1, 0, 0xAB, 0xFF}); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"01 2 03":            "line 1, column 4: this digit is half a byte",
		"01\n020\n":          "line 2, column 3: this digit is half a byte",
		"1\n2\n":             "line 1, column 1: this digit is half a byte",
		"0x123,":             "line 1, column 5: this digit is half a byte",
		"01 0x 02":           `line 1, column 4: no digit follows "0x"`,
		"0x0x01":             "column 4: 'x' is not a hex digit",
		"01\r\n02 0g":        "line 2, column 5: 'g' is not a hex digit",
		"01\x1b[2J":          `'\x1b' is not a hex digit`,
		"\xFF\xFE0\x001\x00": "line 1, column 1: this is not UTF-8 text",
	} {
		if _, err := io.ReadAll(hextext.NewReader(strings.NewReader(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// FuzzRead holds that the bytes do not depend on how the text arrives, and that bytes written as hexadecimal come back.
func FuzzRead(f *testing.F) {
	for _, text := range []string{"0x01, 0XfF,\n", "\uFEFF0100a\r\nbff", "01:2", "0x0x01", "\xFF\xFE0\x00"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, err := io.ReadAll(hextext.NewReader(strings.NewReader(text)))
		slow, slowErr := io.ReadAll(hextext.NewReader(iotest.OneByteReader(strings.NewReader(text))))
		if !bytes.Equal(whole, slow) || fmt.Sprint(err) != fmt.Sprint(slowErr) {
			t.Fatalf("read %x, %v, and a byte at a time %x, %v", whole, err, slow, slowErr)
		}
		if plain, plainErr := hex.DecodeString(text); plainErr == nil && (err != nil || !bytes.Equal(whole, plain)) {
			t.Fatalf("read %x, %v; want %x", whole, err, plain)
		}
		for _, format := range []string{"%x", "% X", "%# x"} {
			if back, err := io.ReadAll(hextext.NewReader(strings.NewReader(fmt.Sprintf(format, text)))); err != nil || string(back) != text {
				t.Fatalf("written as %s, it came back as %q, %v", format, back, err)
			}
		}
	})
}
