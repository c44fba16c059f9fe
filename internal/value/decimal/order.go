package decimal

// Orders is a set of the results of comparing two numbers.
type Orders uint8

// The results.
const (
	Below Orders = 1 << iota
	Same
	Above
)

// Has reports whether o holds a result of Compare.
func (o Orders) Has(order int) bool { return o>>uint(order+1)&1 != 0 }

// Keep clears passes for each number that is missing, or whose order beside limit
// is not among the wanted. It leaves c empty.
func (c *Column) Keep(wanted Orders, limit Number, passes []bool) {
	defer c.Reset()
	c.Append(limit) // which brings all to one scale
	if len(c.wide) > 0 {
		for i := range passes {
			passes[i] = passes[i] && c.wide[i].present && wanted.Has(c.wide[i].Compare(&limit))
		}
		return
	}
	bound := c.ints[len(passes)]
	for i, whole := range c.ints[:len(passes)] {
		order := Same // with no branch, which would often be mispredicted
		if whole < bound {
			order = Below
		}
		if whole > bound {
			order = Above
		}
		if !passes[i] {
			order = 0
		}
		passes[i] = order&wanted != 0
	}
	for i, present := range c.present[:min(len(c.present), len(passes))] {
		if present == 0 {
			passes[i] = false
		}
	}
}
