package services_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	lab "github.com/rules-rho/rules_rho/tests/services/labv1"
)

func record(kind byte, data string) string {
	return string(binary.LittleEndian.AppendUint32([]byte{kind}, uint32(len(data)))) + data
}

// canned gives one answer to every request, a few bytes at a time.
type canned struct{ contentType, body string }

func (c canned) RoundTrip(*http.Request) (*http.Response, error) {
	body := io.NopCloser(iotest.HalfReader(strings.NewReader(c.body)))
	return &http.Response{StatusCode: 200, Header: http.Header{"Content-Type": {c.contentType}}, Body: body}, nil
}

func (c canned) client() lab.MotorService {
	return lab.NewMotorHTTPClient(&http.Client{Transport: c}, "http://127.0.0.1")
}

var logEnd = record(3, "\x01\x02\x00\x00\x00\x00\x00\x00\x00")

var badStreams = []struct {
	canned
	status int
	text   string
}{
	{canned{recordsType, ""}, 502, "the stream was cut"},
	{canned{recordsType, record(1, "ab")}, 502, "the stream was cut"},
	{canned{recordsType, logEnd[:7]}, 502, "the stream was cut"},
	{canned{recordsType, "\x09\x01\x00\x10\x00"}, 502, "a record has 1048577 bytes"},
	{canned{recordsType, record(2, "a")}, 502, "has 1 bytes, not 8"},
	{canned{recordsType, record(4, "<html>")}, 502, "Bad Gateway"},
	{canned{recordsType, record(4, `{"error":"\u001b[0m","status":200}`)}, 502, `"\x1b[0m"`},
	{canned{recordsType, record(4, `{"error":"busy","status":503}`)}, 503, `"busy"`},
	{canned{"text/html", logEnd}, 502, `content type "text/html"`},
	{canned{"application/octet-stream", logEnd}, 502, "not " + recordsType},
	{canned{"", logEnd}, 502, "no content type"},
}

func TestABadStreamIsAnError(t *testing.T) {
	for _, c := range badStreams {
		_, downloadErr := c.client().ReadLog(t.Context(), lab.ReadLogRequest{}, io.Discard)
		var eventErr error
		for _, eventErr = range c.client().Telemetry(t.Context()) {
		}
		for _, err := range []error{downloadErr, eventErr} {
			if statusOf(err) != c.status || !strings.Contains(err.Error(), c.text) || isSkipped(err) || errors.Is(err, io.EOF) {
				t.Errorf("%q: %v", c.body, err)
			}
		}
	}
}

func TestASampleMayGrowOrBeUnreadable(t *testing.T) {
	stream := record(0, "") + record(1, "\x01\x07more") + record(77, "new") + record(1, "\x02\x08") + record(1, "\x01\x09") + record(3, "")
	var codes []byte
	for fault, err := range (canned{recordsType, stream}).client().Fault(t.Context()) {
		if err != nil && (!isSkipped(err) || !errors.Is(err, lab.ErrVersion)) {
			t.Error(err)
		}
		codes = append(codes, fault.Code)
	}
	if !bytes.Equal(codes, []byte{7, 0, 9}) {
		t.Error(codes)
	}
}

// readRecords is a second reading of the format. It returns the records of kind 1, and the one of kind 3 if that ends them.
func readRecords(stream string) (pieces []string, response *string) {
	for len(stream) >= 5 {
		kind, size := stream[0], uint64(binary.LittleEndian.Uint32([]byte(stream[1:5])))
		if stream = stream[5:]; size > min(uint64(len(stream)), 1<<20) || kind == 4 || kind == 2 && size < 8 {
			break
		}
		data := stream[:size]
		if stream = stream[size:]; kind == 3 {
			return pieces, &data
		}
		if kind == 1 {
			pieces = append(pieces, data)
		}
	}
	return pieces, nil
}

func FuzzRecords(f *testing.F) {
	for _, c := range badStreams {
		f.Add(c.body)
	}
	f.Add(record(0, "") + record(1, "\x01a") + record(2, "12345678") + record(5, "{}") + record(200, "x") + record(1, "b") + logEnd + "after")
	f.Add(record(4, `{"error":"x","status":422,"detail":{"at":1},"wire":"AQ=="}`))
	f.Fuzz(func(t *testing.T, stream string) {
		pieces, response := readRecords(stream)
		client := canned{recordsType, stream}.client()

		var got strings.Builder
		_, err := client.ReadLog(t.Context(), lab.ReadLogRequest{}, &got)
		whole := response != nil && len(*response) >= 9 && (*response)[0] == 1
		if got.String() != strings.Join(pieces, "") || whole != (err == nil) {
			t.Errorf("downloaded %q, %v", got.String(), err)
		}

		var codes, want []byte
		for _, piece := range pieces {
			if len(piece) >= 2 && piece[0] == 1 {
				want = append(want, piece[1])
			}
		}
		failed := false
		for fault, err := range client.Fault(t.Context()) {
			if failed {
				t.Fatal("the stream went on after a failure")
			}
			if failed = err != nil && !isSkipped(err); err == nil {
				codes = append(codes, fault.Code)
			}
		}
		if !bytes.Equal(codes, want) || failed != (response == nil) {
			t.Errorf("streamed %v, and failed is %v", codes, failed)
		}
	})
}
