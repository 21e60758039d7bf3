package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
)

// maxMessageSize has room for the largest file, with much of it escaped.
const maxMessageSize = 64 << 20

// The codes of JSON-RPC, and then those of the protocol.
const (
	parseError     = -32700
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
	internalError  = -32603

	notInitialized = -32002
	requestFailed  = -32803
)

type responseError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *responseError) Error() string { return e.Message }

func failure(code int, format string, args ...any) *responseError {
	return &responseError{code, fmt.Sprintf(format, args...)}
}

// incoming is a request, a notification, which has no ID, or a response, which has no Method.
type incoming struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`

	// fault is set if it is none of those.
	fault *responseError
}

// contentLength may follow other text, as after a message whose own header was lost.
var contentLength = startup.Regexp(`(?i)content-length:[ \t]*(\d+)\s*$`)

// readMessage fails only if the stream does. What is malformed is a message with a fault, and the next one can be read.
func readMessage(in *bufio.Reader) (incoming, error) {
	length, lines := int64(-1), 0
	for {
		line, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return incoming{}, err
		}
		if len(bytes.TrimSpace(line)) > 0 {
			lines++
		} else if lines > 0 {
			break
		}
		if match := contentLength().FindSubmatch(line); match != nil {
			if length, err = strconv.ParseInt(string(match[1]), 10, 64); err != nil {
				length = -1
			}
		}
	}
	switch {
	case length < 0:
		return incoming{fault: failure(parseError, "a message has no Content-Length that can be read")}, nil
	case length > maxMessageSize:
		_, err := io.CopyN(io.Discard, in, length)
		return incoming{fault: failure(invalidRequest, "a message is larger than the limit of %d MiB", maxMessageSize>>20)}, err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(in, body); err != nil {
		return incoming{}, err
	}
	return decodeMessage(body), nil
}

func decodeMessage(body []byte) (m incoming) {
	err := json.Unmarshal(body, &m)
	if len(m.ID) > 0 && bytes.ContainsAny(m.ID[:1], "{[tf") {
		m.ID, err = nil, errors.New("its id is neither a number nor a string")
	}
	switch {
	case errors.As(err, new(*json.SyntaxError)):
		m.fault = failure(parseError, "a message is not JSON: %v", err)
	case err != nil:
		m.fault = failure(invalidRequest, "a message is no request: %v", err)
	case m.Method == "" && m.Result == nil && m.Error == nil:
		m.fault = failure(invalidRequest, "a request has no method")
	}
	return m
}

// send keeps its first failure, which ends the server.
func (s *server) send(message object) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	if err == nil {
		_, err = s.out.Write(append(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", len(body)), body...))
	}
	if s.sendError == nil {
		s.sendError = err
	}
}

func (s *server) notify(method string, params object) {
	s.send(object{"method": method, "params": params})
}

// warn shows the user a message.
func (s *server) warn(text string) {
	s.notify("window/showMessage", object{"type": 2, "message": text})
}

// ask sends a request whose answer does not matter.
func (s *server) ask(method string, params object) {
	s.asked++
	request := object{"id": s.asked, "method": method}
	if params != nil {
		request["params"] = params
	}
	s.send(request)
}
