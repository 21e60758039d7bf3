package history

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/console/catalog"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// An edition is one schema by which frames have been read. A board that is flashed anew may bring another.
type edition struct {
	number  int
	catalog *catalog.Catalog
	// decoder is nil if there is no schema, and problem may then say why.
	decoder *dynamic.Decoder
	problem string
}

type editions struct {
	options Options
	all     []*edition
	// byContent gives a firmware that comes back the edition that it had.
	byContent map[[sha256.Size]byte]*edition

	// last is the answer for these two.
	last        *edition
	loaded      *schema.Schema
	description []byte
}

func (e *editions) of(s *capture.Schema) *edition {
	loaded, err := s.Load()
	description := s.Description()
	if e.last != nil && loaded == e.loaded && bytes.Equal(description, e.description) {
		return e.last
	}
	made := &edition{number: len(e.all)}
	if err == nil {
		made.decoder, err = s.Decoder()
	}
	if err == nil {
		made.catalog = e.describe(s, loaded)
	} else if made.catalog = catalog.New(nil, "none"); len(description) > 0 || !errors.Is(err, capture.ErrNoSchema) {
		made.problem = err.Error() + "; start the console with --schema"
	}
	content, _ := json.Marshal([]any{made.catalog, made.problem, description})
	key := sha256.Sum256(content)
	if e.byContent[key] == nil {
		if e.byContent == nil {
			e.byContent = map[[sha256.Size]byte]*edition{}
		}
		e.all, e.byContent[key] = append(e.all, made), made
	}
	e.last, e.loaded, e.description = e.byContent[key], loaded, description
	return e.last
}

func (e *editions) describe(s *capture.Schema, loaded *schema.Schema) *catalog.Catalog {
	from := "capture"
	if e.options.Given != nil {
		from = "given"
	} else if e.options.Live {
		from = "node"
	}
	described := catalog.New(loaded, from)
	if node, err := dynamic.ParseDescription(s.Description()); err == nil && node.HasLayouts() {
		// Without the description, what is left is the files that were given, now or when it was recorded.
		if given, err := s.With(nil).Load(); err == nil {
			verdicts, _ := node.Compare(given, false)
			described.Mark(verdicts)
		}
	}
	return described
}

// Catalog returns that of an edition, or nil.
func (h *History) Catalog(edition int) *catalog.Catalog {
	h.mu.Lock()
	defer h.mu.Unlock()
	if edition < 0 || edition >= len(h.editions.all) {
		return nil
	}
	return h.editions.all[edition].catalog
}
