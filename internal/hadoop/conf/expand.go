package conf

import (
	"os"
	"os/user"
	"regexp"
	"strings"

	"unskew/internal/hadoop/property"
)

// maxSubstitutions is Configuration.MAX_SUBST.
const maxSubstitutions = 20

var reference = regexp.MustCompile(`\$\{([^}$ ]+)\}`)

// Expand replaces each ${name} in text, from the left, and stops at the first
// that has no value (Configuration.substituteVars). Text that leads into a loop
// is returned as it is.
func (c Config) Expand(text string) string {
	expanded := text
	for range maxSubstitutions {
		match := reference.FindStringSubmatch(expanded)
		if match == nil {
			return expanded
		}
		value, found := c.variable(match[1])
		if !found {
			return expanded
		}
		if strings.Contains(value, match[0]) {
			break
		}
		expanded = strings.Replace(expanded, match[0], value, 1)
	}
	return text
}

// variable looks in the environment or among the JVM's properties, and then among Hadoop's.
func (c Config) variable(name string) (value string, found bool) {
	if variable, isEnv := strings.CutPrefix(name, "env."); isEnv {
		value, found = environment(variable)
	} else {
		value, found = systemProperty(name)
	}
	if found {
		return value, true
	}
	p := c[property.CurrentName(name)]
	return p.Value, p.HasValue
}

// environment reads NAME, NAME-fallback or NAME:-fallback, as a shell does.
func environment(variable string) (string, bool) {
	name, fallback, hasFallback := strings.Cut(variable, "-")
	name, alsoIfEmpty := strings.CutSuffix(name, ":")
	value, found := os.LookupEnv(name)
	if hasFallback && (!found || alsoIfEmpty && value == "") {
		return fallback, true
	}
	return value, found
}

// systemProperty returns those of the JVM's properties that do not depend on the JVM.
func systemProperty(name string) (string, bool) {
	switch name {
	case "user.name", "user.home":
		current, err := user.Current()
		if err != nil {
			return "", false
		}
		if name == "user.home" {
			return current.HomeDir, true
		}
		return current.Username, true
	case "user.dir":
		dir, err := os.Getwd()
		return dir, err == nil
	case "file.separator":
		return "/", true
	case "path.separator":
		return ":", true
	case "line.separator":
		return "\n", true
	}
	return "", false
}
