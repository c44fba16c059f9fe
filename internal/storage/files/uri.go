package files

import (
	"path"
	"strings"
)

// A URI is a name taken apart. As in Hadoop's Path, and unlike net/url, the
// path is plain text: %, ? and # mean nothing special.
type URI struct {
	Scheme string // in lower case; empty for a plain path
	Host   string // with its port, if any
	Path   string
}

// Parse splits scheme://host/path. Hadoop's short forms file:/path and
// hdfs:/path count as URIs too; anything else is a plain path.
func Parse(name string) URI {
	scheme, rest, found := strings.Cut(name, ":/")
	if !found || scheme == "" || strings.ContainsFunc(scheme, notInScheme) {
		return URI{Path: name}
	}
	scheme = strings.ToLower(scheme)
	if rest, ok := strings.CutPrefix(rest, "/"); ok {
		host, rest, _ := strings.Cut(rest, "/")
		return URI{scheme, host, "/" + rest}
	}
	if scheme == "file" || scheme == "hdfs" {
		return URI{scheme, "", "/" + rest}
	}
	return URI{Path: name}
}

func notInScheme(c rune) bool {
	return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '+' && c != '-'
}

func (u URI) String() string {
	if u.Scheme == "" {
		return u.Path
	}
	return u.Scheme + "://" + u.Host + u.Path
}

func (u URI) isLocal() bool {
	return u.Scheme == "" || u.Scheme == "file" && (u.Host == "" || u.Host == "localhost")
}

// IsLocal reports whether name is on this machine's disks. If so,
// Parse(name).Path is its name for package os.
func IsLocal(name string) bool { return Parse(name).isLocal() }

// Join appends names to a path or URI. It does not clean the result, because
// ".." after a symbolic link is not the link's parent.
func Join(dir string, names ...string) string {
	for _, name := range names {
		if dir != "" && !strings.HasSuffix(dir, "/") {
			dir += "/"
		}
		dir += name
	}
	return dir
}

// parent returns the directory that holds name, or "" if name does not spell one out.
func parent(name string) string {
	uri := Parse(name)
	uri.Path, _ = path.Split(strings.TrimRight(uri.Path, "/"))
	if uri.Path == "" {
		return ""
	}
	return uri.String()
}
