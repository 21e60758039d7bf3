package lsp

import (
	"maps"
	"slices"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/tool/lsp/workspace"
)

type folder struct{ URI string }

// clientCapabilities is the part that makes a difference.
type clientCapabilities struct {
	Workspace struct {
		DidChangeWatchedFiles     struct{ DynamicRegistration bool }
		InlayHint, SemanticTokens struct{ RefreshSupport bool }
		WorkspaceEdit             struct {
			DocumentChanges         bool
			ChangeAnnotationSupport *struct{}
		}
	}
	TextDocument struct {
		DocumentSymbol struct{ HierarchicalDocumentSymbolSupport bool }
	}
}

func (s *server) initialize(params struct {
	RootURI          string
	WorkspaceFolders []folder
	Capabilities     clientCapabilities
},
) (any, error) {
	s.phase, s.client = serving, params.Capabilities
	if len(params.WorkspaceFolders) == 0 && params.RootURI != "" {
		params.WorkspaceFolders = []folder{{params.RootURI}}
	}
	s.setFolders(params.WorkspaceFolders, nil)
	return object{
		"serverInfo": object{"name": "rho", "version": s.version},
		"capabilities": object{
			"positionEncoding":           "utf-16",
			"textDocumentSync":           object{"openClose": true, "change": 2, "save": true},
			"codeActionProvider":         object{"codeActionKinds": []string{"quickfix"}},
			"completionProvider":         object{"triggerCharacters": []string{"@", ".", `"`, "/", ":", "[", "|"}},
			"definitionProvider":         true,
			"documentFormattingProvider": true,
			"documentHighlightProvider":  true,
			"documentLinkProvider":       object{},
			"documentSymbolProvider":     true,
			"hoverProvider":              true,
			"inlayHintProvider":          true,
			"referencesProvider":         true,
			"renameProvider":             object{"prepareProvider": true},
			"semanticTokensProvider":     object{"full": true, "legend": object{"tokenTypes": tokenTypes, "tokenModifiers": tokenModifiers}},
			"typeDefinitionProvider":     true,
			"workspaceSymbolProvider":    true,
			"workspace":                  object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}, nil
}

func (s *server) shutdown(any) (any, error) {
	s.phase = shutDown
	return nil, nil
}

func (s *server) watchFiles(any) (any, error) {
	if !s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		return nil, nil
	}
	var watchers []object
	for _, pattern := range []string{"*.rho", "*.json", "BUILD", "BUILD.bazel", "MODULE.bazel"} {
		watchers = append(watchers, object{"globPattern": "**/" + pattern})
	}
	s.ask("client/registerCapability", object{"registrations": []object{
		{"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": object{"watchers": watchers}},
	}})
	return nil, nil
}

// didChangeFiles walks the folders again only if a file came or went.
func (s *server) didChangeFiles(params struct {
	Changes []struct {
		URI  string
		Type int
	}
},
) (any, error) {
	const rewritten = 2
	for _, change := range params.Changes {
		if change.Type != rewritten {
			s.rereadDisk()
			break
		}
		if !strings.HasSuffix(change.URI, ".json") || s.workspace.IsBaseline(s.pathOf(change.URI)) {
			s.rereadFiles()
		}
	}
	return nil, nil
}

func (s *server) didChangeFolders(params struct {
	Event struct{ Added, Removed []folder }
},
) (any, error) {
	s.setFolders(params.Event.Added, params.Event.Removed)
	return nil, nil
}

func (s *server) setFolders(added, removed []folder) {
	for _, f := range removed {
		if path, ok := filePath(f.URI); ok {
			delete(s.folders, workspace.Real(path))
		}
	}
	for _, f := range added {
		if path, ok := filePath(f.URI); ok {
			s.folders[workspace.Real(path)] = path
		}
	}
	s.workspace.Folders = slices.Sorted(maps.Keys(s.folders))
	s.rereadDisk()
}

// rereadDisk drops all that is known of the saved files.
func (s *server) rereadDisk() {
	s.workspace.Forget()
	s.rereadFiles()
}

// rereadFiles is rereadDisk where the same files are still there.
func (s *server) rereadFiles() {
	s.workspace.Reread()
	clear(s.views)
	s.markStale("")
}

// refreshOthers has the editor ask again about files that an edit elsewhere may have changed.
func (s *server) refreshOthers() {
	if s.client.Workspace.InlayHint.RefreshSupport {
		s.ask("workspace/inlayHint/refresh", nil)
	}
	if s.client.Workspace.SemanticTokens.RefreshSupport {
		s.ask("workspace/semanticTokens/refresh", nil)
	}
}
