package shape

// The kinds of part. A zero byte between parts is padding.
const (
	PlainPart = 1 + iota
	DeflatedPart
	TablePart
)

// The kinds of record in a part.
const (
	NamespaceRecord = iota
	EnumRecord
	FlagsRecord
	MessageRecord
	// BlockRecord is a message with no name, which the record of an rpc then gives it.
	BlockRecord
	UnionRecord
	RPCRecord
	ServiceRecord
)

// FirstDeclared is the code of a part's first declared type. Lower codes are kinds.
const FirstDeclared = int(Enum)

// The traits of an enum or flags, whose low four bits are its integer.
const (
	TypeWritten = 0x10
	ValuesWere  = 0x20
)

// The traits of a message.
const (
	Extensible = 1 << iota
	HasID
	DerivedID
	OwnID
)

// The traits of an rpc, whose low two bits are its Transfer.
const HasError = 4

// The notes of a member.
const (
	HasDefault = 1 << iota
	HasUnit
	HasRange
	HasWas
	HasGap
	Extension
	ExcludesZero
)

// The limits of a description.
const (
	maxUnpacked = 8 << 20
	maxParts    = 4096
	// maxItems counts records, members, values, former names, references, arrays, lists and options.
	maxItems     = 1 << 18
	maxDepth     = 256
	maxSize      = 65535
	maxName      = 300
	maxNamespace = 1024
)
