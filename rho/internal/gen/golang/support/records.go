//go:build ignore

package support

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// rhoRecordsType is that of a stream of records, each a kind u8, a length u32 and that many bytes.
const rhoRecordsType = "application/vnd.rho.stream"

const (
	rhoRecordIdle byte = iota
	rhoRecordData
	rhoRecordMissed
	rhoRecordResponse
	rhoRecordFailure
	rhoRecordSkipped
)

const (
	rhoRecordHeadSize = 5
	rhoRecordLimit    = 1 << 20
)

// rhoLateFailure is a failure that comes after the answer's status has been sent.
type rhoLateFailure struct {
	rhoErrorBody
	Status int `json:"status"`
}

// rhoRecords reads the records of an answer.
type rhoRecords struct {
	rpc    rhoRPC
	answer *http.Response
	from   *bufio.Reader
	head   [rhoRecordHeadSize]byte
	buffer []byte
}

// rhoAskForRecords makes a request. Close the body of the result's answer.
func rhoAskForRecords(client *http.Client, rpc rhoRPC, request *http.Request) (*rhoRecords, error) {
	request.Header.Set("Accept", rhoRecordsType)
	answer, err := rhoAsk(client, rpc, request)
	if err != nil {
		return nil, err
	}
	if err = rhoWhyForeign(answer, rhoRecordsType); err == nil && answer.Header.Get("Content-Type") == "" {
		err = fmt.Errorf("%s has no content type, where a stream has %s", rhoStatusLine(answer), rhoRecordsType)
	}
	if err != nil {
		_ = answer.Body.Close()
		return nil, rhoBadAnswer(rpc, err)
	}
	return &rhoRecords{rpc: rpc, answer: answer, from: bufio.NewReader(answer.Body)}, nil
}

// next returns a record, whose bytes last until the next. The failure that ends a stream comes as an error.
func (r *rhoRecords) next() (kind byte, data []byte, err error) {
	if _, err := io.ReadFull(r.from, r.head[:]); err != nil {
		return 0, nil, r.cut(err)
	}
	kind, size := r.head[0], binary.LittleEndian.Uint32(r.head[1:])
	if size > rhoRecordLimit {
		return 0, nil, rhoBadAnswer(r.rpc, fmt.Errorf("a record has %d bytes, and the limit is %d", size, rhoRecordLimit))
	}
	if kind == rhoRecordMissed && size < 8 {
		return 0, nil, rhoBadAnswer(r.rpc, fmt.Errorf("a count of missed samples has %d bytes, not 8", size))
	}
	r.buffer, data = rhoExtend(r.buffer[:0], int(size))
	if _, err := io.ReadFull(r.from, data); err != nil {
		return 0, nil, r.cut(err)
	}
	if kind == rhoRecordFailure {
		return 0, nil, r.failure(data)
	}
	return kind, data, nil
}

func (r *rhoRecords) cut(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return rhoBadAnswer(r.rpc, fmt.Errorf("the stream was cut: %w", err))
}

// failure returns the error that an ordinary answer with the record's status would give.
func (r *rhoRecords) failure(data []byte) error {
	var late rhoLateFailure
	if json.Unmarshal(data, &late) != nil || late.Status < 400 || late.Status > 599 {
		late.Status = http.StatusBadGateway
	}
	return rhoRefusal(r.rpc, &http.Response{StatusCode: late.Status}, data)
}
