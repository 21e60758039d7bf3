package syntax

// Headers returns the header lines with the given keyword.
func (f *File) Headers(keyword string) []*Header {
	var headers []*Header
	for _, decl := range f.Decls {
		if header, ok := decl.(*Header); ok && header.Keyword == keyword {
			headers = append(headers, header)
		}
	}
	return headers
}

// Namespace returns the namespace that the file declares, or "".
func (f *File) Namespace() string { return f.firstHeader("namespace") }

// Module returns the module that the file declares, or "".
func (f *File) Module() string { return f.firstHeader("module") }

func (f *File) firstHeader(keyword string) string {
	if headers := f.Headers(keyword); len(headers) > 0 {
		return headers[0].Name.Text
	}
	return ""
}

// IsProgram reports whether the file has ordinary code and nothing that only a
// schema has. A walk passes over such a file whole, its mistakes included.
func (f *File) IsProgram() bool {
	ordinary := false
	for _, decl := range f.Decls {
		switch decl := decl.(type) {
		case *Ordinary:
			ordinary = true
		case *Message, *RPC, *Union, *Attribute, *Service:
			return false
		case *Enum:
			if decl.Type != nil {
				return false
			}
		case *Header:
			if decl.Keyword == "namespace" {
				return false
			}
		}
	}
	return ordinary
}

// IsBuiltinType reports whether name is a scalar type or "string".
func IsBuiltinType(name string) bool {
	switch name {
	case "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64", "bool", "string":
		return true
	}
	return false
}
