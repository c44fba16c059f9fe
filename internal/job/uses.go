package job

// A Use is a field that a query needs, and what it takes the field as.
type Use struct {
	Field            Field
	AsText, AsNumber bool
}

// Places says where each field is in a list of Uses.
type Places map[Field]int

// Add merges a use into the list, which holds each field once, and returns its place.
func (p Places) Add(uses *[]Use, use Use) int {
	at, known := p[use.Field]
	if !known {
		at, *uses = len(*uses), append(*uses, Use{Field: use.Field})
		p[use.Field] = at
	}
	merged := &(*uses)[at]
	merged.AsText, merged.AsNumber = merged.AsText || use.AsText, merged.AsNumber || use.AsNumber
	return at
}
