package hdfs

import (
	"regexp"
	"strconv"
	"strings"
)

// nameRule is one rule of hadoop.security.auth_to_local, as Hadoop's KerberosName reads it:
// DEFAULT, or RULE:[components:format](match)s/from/to/g/L with all after the bracket optional.
var nameRule = regexp.MustCompile(`DEFAULT|RULE:\[(\d*):([^\]]*)](?:\(([^)]*)\))?(?:s/([^/]*)/([^/]*)/(g)?)?/?(L)?`)

var groupReference = regexp.MustCompile(`\$\d+`)

// shortName returns the user for a Kerberos principal, such as alice for alice/host@REALM.
// If no rule fits, it is the first component, since the NameNode may have rules that we lack.
func shortName(principal, rules, defaultRealm string) string {
	name, realm, hasRealm := strings.Cut(principal, "@")
	components := strings.Split(name, "/")
	if !hasRealm && len(components) == 1 {
		return name
	}
	for _, rule := range nameRule.FindAllStringSubmatch(rules, -1) {
		if rule[0] == "DEFAULT" && realm == defaultRealm {
			break
		}
		if user, fits := applyRule(rule[1:], append([]string{realm}, components...)); fits {
			return user
		}
	}
	return components[0]
}

// applyRule takes the groups of nameRule, and a principal's realm and components.
func applyRule(rule, parts []string) (user string, fits bool) {
	count, format, match, from, to, everywhere, lower := rule[0], rule[1], rule[2], rule[3], rule[4], rule[5] != "", rule[6] != ""
	whole, matchErr := regexp.Compile("^(?:" + match + ")$")
	pattern, fromErr := regexp.Compile(from)
	if count != strconv.Itoa(len(parts)-1) || matchErr != nil || fromErr != nil {
		return "", false
	}
	user = groupReference.ReplaceAllStringFunc(format, func(reference string) string {
		if i, _ := strconv.Atoi(reference[1:]); i < len(parts) {
			return parts[i]
		}
		return reference
	})
	if match != "" && !whole.MatchString(user) {
		return "", false
	}
	to = groupReference.ReplaceAllStringFunc(to, func(reference string) string { return "${" + reference[1:] + "}" })
	if everywhere {
		user = pattern.ReplaceAllString(user, to)
	} else if found := pattern.FindStringSubmatchIndex(user); found != nil {
		user = user[:found[0]] + string(pattern.ExpandString(nil, to, user, found)) + user[found[1]:]
	}
	if lower {
		user = strings.ToLower(user)
	}
	return user, true
}
