package capture

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"sync"
	"time"
)

// What one file may make a reader keep.
const (
	maxInterfaces  = 1 << 20
	maxSchemaBytes = 256 << 20
)

// A source is one interface of a section.
type source struct {
	foreign bool
	// A packet's time is in ticks, from start seconds after 1970.
	ticksPerSecond uint64
	start          int64
	schema         *Schema
}

func (s source) time(ticks uint64) time.Time {
	high, low := bits.Mul64(ticks%s.ticksPerSecond, uint64(time.Second))
	nanoseconds, _ := bits.Div64(high, low, s.ticksPerSecond)
	return time.Unix(int64(ticks/s.ticksPerSecond)+s.start, int64(nanoseconds))
}

func parseInterface(order binary.ByteOrder, body []byte, schemas *library) (s source, err error) {
	if len(body) < 8 {
		return s, errors.New("an interface is too short")
	}
	if order.Uint16(body) != upperPDU {
		return source{foreign: true}, nil
	}
	s.ticksPerSecond = 1e6
	var text []byte
	for code, value := range options(order, body[8:]) {
		switch {
		case code == optionComment && bytes.HasPrefix(value, []byte(labelMark)):
			text = append(text, bytes.TrimRight(value[len(labelMark):], "\x00")...)
		case code == optionTimeOffset && len(value) == 8:
			s.start = int64(order.Uint64(value))
		case code == optionResolution && len(value) == 1:
			if s.ticksPerSecond = ticksPerSecond(value[0]); s.ticksPerSecond == 0 {
				return s, errors.New("an interface counts time too finely")
			}
		}
	}
	if text != nil {
		s.schema, err = schemas.add(text)
	}
	return s, err
}

// ticksPerSecond reads a power of ten, or with the top bit of two. It returns 0 for one beyond 64 bits.
func ticksPerSecond(resolution byte) uint64 {
	if resolution&0x80 != 0 {
		return 1 << (resolution & 0x7F)
	} else if resolution > 19 {
		return 0
	}
	ticks := uint64(1)
	for range resolution {
		ticks *= 10
	}
	return ticks
}

// A library holds each schema of a file once, however many interfaces and readers have it.
type library struct {
	mu        sync.Mutex
	byContent map[[sha256.Size]byte]*Schema
	byName    map[string]*Schema
	size      int
}

func newLibrary() *library {
	return &library{byContent: map[[sha256.Size]byte]*Schema{}, byName: map[string]*Schema{}}
}

// errNewer is no damage, and is reported as it is.
var errNewer = errors.New("the capture is from a later release of rho, which is needed to read it")

func (lib *library) add(text []byte) (*Schema, error) {
	var l label
	err := json.Unmarshal(text, &l)
	if err != nil {
		// A later version may give a key another type, and the reading may have ended there.
		_ = json.Unmarshal(text, &struct{ Version *int }{&l.Version})
	}
	if l.Version > labelVersion {
		return nil, errNewer
	} else if err != nil {
		return nil, fmt.Errorf("its schema cannot be read: %w", err)
	}
	lib.mu.Lock()
	defer lib.mu.Unlock()
	var schema *Schema
	if !l.isEmpty() {
		schema = lib.intern(l.storedSchema)
	}
	if l.Settles != "" {
		lib.awaited(l.Settles, nil).outcome.CompareAndSwap(nil, cmp.Or(schema, noSchema))
	}
	if l.Awaits != "" {
		schema = lib.awaited(l.Awaits, schema)
	}
	if lib.size > maxSchemaBytes {
		return nil, errors.New("its schemas take more than 256 MiB")
	}
	return schema, nil
}

func (lib *library) intern(stored storedSchema) *Schema {
	// What was read from JSON has a JSON form.
	text, _ := json.Marshal(stored)
	key := sha256.Sum256(text)
	if lib.byContent[key] == nil {
		lib.byContent[key], lib.size = &Schema{stored: stored}, lib.size+len(text)+schemaOverhead
	}
	return lib.byContent[key]
}

func (lib *library) awaited(name string, meanwhile *Schema) *Schema {
	if lib.byName[name] == nil {
		lib.byName[name], lib.size = &Schema{awaited: true, meanwhile: meanwhile}, lib.size+len(name)+schemaOverhead
	}
	return lib.byName[name]
}

// schemaOverhead is about what a Schema takes beside its text.
const schemaOverhead = 256
