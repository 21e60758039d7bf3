package wirejson

// ParseQuickly is the quick reader alone.
func (m Mapping) ParseQuickly(wire, text []byte) bool {
	clear(wire)
	return m.shape.readQuickly(wire, text)
}

// ParseByTokens is the other reader alone.
func (m Mapping) ParseByTokens(text []byte) ([]byte, error) {
	return new(rhoReader).parse(m.shape, text)
}
