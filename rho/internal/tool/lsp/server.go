// Package lsp is the language server.
//
// It has no parser or checks of its own. Package workspace says which files are compiled together, and resolve.Compile
// makes a view of them, however broken they are. Each feature reads a view: its model, its references, and an outline that
// ties each name in the text to the model.
//
// One goroutine does all the work. It takes messages in order, and whenever none is waiting it runs one check that an edit
// has made stale. So a burst of keys is checked once, and a request waits for no more than one check.
package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"

	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp/workspace"
)

// Options adjusts a server.
type Options struct {
	// IncludePath holds the folders of -I and RHOPATH.
	IncludePath []string
	Version     string
}

type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

type server struct {
	out       io.Writer
	sendError error
	asked     int

	version string
	phase   phase
	client  clientCapabilities

	workspace *workspace.Workspace
	// folders maps the real path of each of the editor's folders to its own spelling of it.
	folders map[string]string
	// documents is by real path, and byURI has the same.
	documents, byURI map[string]*document
	// views holds the compiles of open files that are up to date, by the key of their unit.
	views map[string]*view
	checker
}

// handler answers a request, or acts on a notification.
type handler func(*server, json.RawMessage) (any, error)

var requests = map[string]handler{
	"initialize":                       takes((*server).initialize),
	"shutdown":                         takes((*server).shutdown),
	"textDocument/codeAction":          inFile((*server).codeActions),
	"textDocument/completion":          atPosition((*server).complete),
	"textDocument/definition":          atPosition((*server).definition),
	"textDocument/documentHighlight":   atPosition((*server).highlights),
	"textDocument/documentLink":        inFile((*server).links),
	"textDocument/documentSymbol":      inFile((*server).documentSymbols),
	"textDocument/formatting":          inFile((*server).format),
	"textDocument/hover":               atPosition((*server).hover),
	"textDocument/inlayHint":           inFile((*server).inlayHints),
	"textDocument/prepareRename":       atPosition((*server).prepareRename),
	"textDocument/references":          atPosition((*server).references),
	"textDocument/rename":              afresh(atPosition((*server).rename)),
	"textDocument/semanticTokens/full": inFile((*server).semanticTokens),
	"textDocument/typeDefinition":      atPosition((*server).typeDefinition),
	"workspace/symbol":                 takes((*server).workspaceSymbols),
}

var notifications = map[string]handler{
	"initialized":                         takes((*server).watchFiles),
	"textDocument/didChange":              takes((*server).didChange),
	"textDocument/didClose":               takes((*server).didClose),
	"textDocument/didOpen":                takes((*server).didOpen),
	"textDocument/didSave":                takes((*server).didSave),
	"workspace/didChangeWatchedFiles":     takes((*server).didChangeFiles),
	"workspace/didChangeWorkspaceFolders": takes((*server).didChangeFolders),
}

func takes[P any](handle func(*server, P) (any, error)) handler {
	return func(s *server, text json.RawMessage) (any, error) {
		var params P
		if text != nil {
			if err := json.Unmarshal(text, &params); err != nil {
				return nil, failure(invalidParams, "the parameters cannot be read: %v", err)
			}
		}
		return handle(s, params)
	}
}

func newServer(out io.Writer, options Options) *server {
	return &server{
		out: out, version: options.Version, workspace: workspace.New(options.IncludePath),
		folders: map[string]string{}, documents: map[string]*document{}, byURI: map[string]*document{}, views: map[string]*view{},
	}
}

// Serve speaks the Language Server Protocol until the editor says to exit, or hangs up.
func Serve(in io.Reader, out io.Writer, options Options) error {
	s := newServer(out, options)
	messages, done := make(chan incoming, 64), make(chan struct{})
	defer close(done)
	var readError error
	go func() {
		defer close(messages)
		for buffered := bufio.NewReaderSize(in, 64<<10); ; {
			var m incoming
			if m, readError = readMessage(buffered); readError != nil {
				return
			}
			select {
			case messages <- m:
			case <-done:
				return
			}
		}
	}()
	for s.sendError == nil {
		for len(messages) == 0 && s.phase == serving && s.checkNext() {
		}
		switch m, open := <-messages; {
		case open && m.Method != "exit":
			s.handle(m)
		case s.phase == shutDown:
			return nil
		case open || errors.Is(readError, io.EOF):
			return errors.New("the editor left without a shutdown request")
		default:
			return readError
		}
	}
	return s.sendError
}

func (s *server) handle(m incoming) {
	switch {
	case m.fault != nil:
		s.send(object{"id": m.ID, "error": m.fault})
	case m.Method == "":
	case m.ID == nil:
		if handle := notifications[m.Method]; handle != nil && s.phase == serving {
			s.log(m.Method, survive(func() error { _, err := handle(s, m.Params); return err }))
		}
	default:
		var result any
		if fault := survive(func() (err error) { result, err = s.answer(m); return err }); fault != nil {
			s.send(object{"id": m.ID, "error": fault})
		} else {
			s.send(object{"id": m.ID, "result": result})
		}
	}
}

func (s *server) answer(m incoming) (any, error) {
	switch handle := requests[m.Method]; {
	case s.phase == starting && m.Method != "initialize":
		return nil, failure(notInitialized, "initialize comes first")
	case s.phase == shutDown || s.phase == serving && m.Method == "initialize":
		return nil, failure(invalidRequest, "it is too late for %s", m.Method)
	case handle == nil:
		return nil, failure(methodNotFound, "there is no request %q", m.Method)
	default:
		return handle(s, m.Params)
	}
}

// survive keeps a fault of ours from costing the user the rest of the session.
func survive(work func() error) (fault *responseError) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = failure(internalError, "rules_rho has a fault: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := work(); err != nil && !errors.As(err, &fault) {
		return failure(requestFailed, "%v", err)
	}
	return fault
}

// log reports the failure of something that has no response.
func (s *server) log(what string, fault *responseError) {
	if fault != nil {
		s.notify("window/logMessage", object{"type": 1, "message": what + ": " + fault.Message})
	}
}
