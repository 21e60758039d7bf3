package traffic

// An OwnField is a field of one of the channel's own messages.
type OwnField struct {
	Name string
	// Offset counts from the start of the payload. Size is that of an integer, or 0 for text or data that runs to the end.
	Offset, Size int
	IsText       bool
}

// OwnLayout returns the name and fields of a kind of the channel's own messages. The name is "" if there is no such kind.
func OwnLayout(kind byte) (name string, fields []OwnField) {
	offset := 1
	for _, field := range ownKinds[kind].fields {
		if field.size == countedText {
			offset++
		}
		fields = append(fields, OwnField{field.name, offset, max(field.size, 0), field.size == countedText})
		offset += field.size
	}
	return ownKinds[kind].name, fields
}
