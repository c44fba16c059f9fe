package sorter

// A Sink takes one record. The bytes are borrowed until it returns.
type Sink func(key, value []byte) error

// A Source sends its records to a Sink, and stops at the Sink's first error.
type Source func(Sink) error

// None is the Source that has no records.
func None(Sink) error { return nil }
