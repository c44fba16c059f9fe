// Package conf reads Hadoop's configuration as Java's Configuration class does.
package conf

import (
	"maps"
	"slices"
	"strings"

	"unskew/internal/hadoop/property"
)

// A Config holds properties by their current names. Its methods take deprecated names too.
type Config map[string]Property

// A Property is one entry of a Config.
type Property struct {
	Value    string // with its ${...} unexpanded
	HasValue bool   // false if a file only marked it final
	Final    bool   // no later file changes it, not even a job's own
	File     string // the one it was read from, if any
}

// New returns a Config with the given values.
func New(values map[string]string) Config {
	c := Config{}
	for name, value := range values {
		c.Set(name, value)
	}
	return c
}

// Set gives a property a value, even one that is final.
func (c Config) Set(name, value string) {
	c[property.CurrentName(name)] = Property{Value: value, HasValue: true}
}

// Get returns the expanded value of a property, or "" if it has none.
func (c Config) Get(name string) string { return c.Expand(c[property.CurrentName(name)].Value) }

// Trimmed is Get without the spaces around the value, as Hadoop reads addresses, classes and numbers.
func (c Config) Trimmed(name string) string { return strings.TrimSpace(c.Get(name)) }

// Names returns those of the properties that have a value, in order.
func (c Config) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(name string) bool { return !c[name].HasValue })
}
