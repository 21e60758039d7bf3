package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp/workspace"
)

// document is a buffer that the editor has open.
type document struct {
	uri, path string
	version   int
	text      []byte
}

type documentID struct {
	URI     string
	Version int
}

func filePath(uri string) (string, bool) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return "", false
	}
	path := parsed.Path
	if share := "//" + parsed.Host + path; parsed.Host != "" && filepath.VolumeName(share) != "" {
		path = share
	} else if filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	return filepath.FromSlash(path), true
}

// pathOf gives a buffer that is no file, such as a new one, a path at which nothing else lies.
func (s *server) pathOf(uri string) string {
	if d := s.byURI[uri]; d != nil {
		return d.path
	}
	path, ok := filePath(uri)
	if !ok {
		path = filepath.Join(os.TempDir(), "rho-unsaved", url.QueryEscape(uri), "untitled.rho")
	}
	return workspace.Real(path)
}

// uriOf spells a path as the editor does, which would otherwise open a second buffer for a file in a linked folder.
func (s *server) uriOf(path string) string {
	if d := s.documents[path]; d != nil {
		return d.uri
	}
	for _, actual := range s.workspace.Folders {
		if rest, inside := strings.CutPrefix(path, actual+string(filepath.Separator)); inside {
			path = filepath.Join(s.folders[actual], rest)
			break
		}
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func (s *server) didOpen(params struct {
	TextDocument struct {
		documentID
		Text string
	}
},
) (any, error) {
	given := params.TextDocument
	if given.URI == "" {
		return nil, failure(invalidParams, "no document is named")
	}
	d := &document{uri: given.URI, path: s.pathOf(given.URI), version: given.Version, text: []byte(given.Text)}
	s.documents[d.path], s.byURI[d.uri] = d, d
	s.rereadUnlessWatched()
	s.changed(d)
	return nil, nil
}

func (s *server) didChange(params struct {
	TextDocument   documentID
	ContentChanges []struct {
		Range *textRange
		Text  string
	}
},
) (any, error) {
	d := s.byURI[params.TextDocument.URI]
	if d == nil {
		return nil, failure(invalidParams, "%q is not open", params.TextDocument.URI)
	}
	for _, change := range params.ContentChanges {
		start, end := 0, len(d.text)
		if change.Range != nil {
			start, end = bufferOffset(d.text, change.Range.Start), bufferOffset(d.text, change.Range.End)
		}
		d.text = slices.Concat(d.text[:min(start, end)], []byte(change.Text), d.text[max(start, end):])
	}
	d.version = params.TextDocument.Version
	s.changed(d)
	return nil, nil
}

func (s *server) changed(d *document) {
	// Of two buffers of one file, as through a link, the last to change counts.
	s.documents[d.path] = d
	s.workspace.Edit(d.path, d.text)
	for key, v := range s.views {
		if v.unit.Files[d.path] {
			delete(s.views, key)
		}
	}
	s.markStale(d.path)
}

func (s *server) didSave(any) (any, error) {
	s.rereadUnlessWatched()
	return nil, nil
}

func (s *server) rereadUnlessWatched() {
	if !s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		s.rereadDisk()
	}
}

func (s *server) didClose(params struct{ TextDocument documentID }) (any, error) {
	d := s.byURI[params.TextDocument.URI]
	if d == nil {
		return nil, nil
	}
	delete(s.byURI, d.uri)
	delete(s.documents, d.path)
	s.workspace.Close(d.path)
	s.rereadFiles()
	for _, other := range s.byURI {
		if other.path == d.path {
			s.changed(other)
		}
	}
	return nil, nil
}
