package lsp

// object is JSON that is written in one place only.
type object = map[string]any

// position counts from 0, and Character in UTF-16.
type position struct {
	Line      uint32 `json:"line"`
	Character uint32 `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type textEdit struct {
	Range        textRange `json:"range"`
	NewText      string    `json:"newText"`
	AnnotationID string    `json:"annotationId,omitempty"`
}

type diagnostic struct {
	Range    textRange `json:"range"`
	Severity int       `json:"severity"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

// fileParams has the parameters of every request about a file.
type fileParams struct {
	TextDocument struct{ URI string }
	Position     *position
	Range        *textRange
	NewName      string
	Context      struct {
		IncludeDeclaration bool
		Only               []string
	}
}

// deprecatedTag is the same for symbols and completions.
const deprecatedTag = 1

func markup(markdown string) object { return object{"kind": "markdown", "value": markdown} }
