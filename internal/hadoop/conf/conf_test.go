package conf

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
)

func site(elements string) string {
	return `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + elements + `</configuration>`
}

func set(name, value string) string {
	return "<property><name>" + name + "</name><value>" + value + "</value></property>"
}

// beside holds the files that the cases refer to.
var beside = map[string]string{
	"more.xml":      site(set("a", "more")),
	"sub/outer.xml": site(`<xi:include href="more.xml"/>`),
	"sub/more.xml":  site(set("a", "sub")),
	"entity.xml":    set("a", "outside"),
}

const failure = "(an error)"

// cases give the value of the property "a" in a file, as Hadoop 3.2.4's Configuration reads it.
func cases(t *testing.T) map[string]struct{ file, want string } {
	t.Setenv("FULL", "full")
	t.Setenv("EMPTY", "")
	t.Setenv("HADOOP_USER_NAME", "another")
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	const fallback = `<xi:fallback><property name="a" value="fallback"/></xi:fallback></xi:include>`
	return map[string]struct{ file, want string }{
		"spaces":            {site(set(" a\n", " v ")), " v "},
		"Latin-1":           {`<?xml version="1.0" encoding="ISO-8859-1"?>` + site(set("a", "caf\xe9")), "café"},
		"byte order mark":   {"\ufeff" + site(set("a", "é")), "é"},
		"UTF-16":            {"\xff\xfe" + strings.Join(strings.Split(site(set("a", "wide")), ""), "\x00") + "\x00", "wide"},
		"XML 1.1":           {`<?xml version="1.1"?>` + site(set("a", "v")), "v"},
		"escapes":           {site(set("a", "&lt;&#233;<!-- no -->&amp;")), "<é&"},
		"CDATA":             {site(set("a", "<![CDATA[<v>]]>")), "<v>"},
		"entities":          {`<!DOCTYPE configuration [<!ENTITY h "nn"><!ENTITY u '&h;:1'>]>` + site(set("a", "&u;")), "nn:1"},
		"entity in a file":  {`<!DOCTYPE configuration [<!ENTITY e SYSTEM "entity.xml">]>` + site("&e;"), "outside"},
		"entity loop":       {`<!DOCTYPE configuration [<!ENTITY e "&e;&e;">]>` + site(set("a", "&e;")), failure},
		"attributes":        {site(`<property name="a" value="v"/>`), "v"},
		"nested":            {site(site(set("a", "v"))), "v"},
		"empty value":       {site(set("a", "kept") + set("a", "")), "kept"},
		"empty attribute":   {site(set("a", "lost") + `<property name="a" value=""/>`), ""},
		"final":             {site(`<property name="a" value="v" final="true"/>` + set("a", "later")), "v"},
		"final, no value":   {site(set("a", "v") + "<property><name>a</name><final>true</final></property>" + set("a", "later")), "v"},
		"final with spaces": {site("<property><name>a</name><value>v</value><final> true </final></property>" + set("a", "later")), "later"},
		"include":           {site(`<xi:include href="more.xml">` + fallback), "more"},
		"deep include":      {site(`<xi:include href="sub/outer.xml"/>`), "more"},
		"fallback":          {site(`<xi:include href="none.xml">` + fallback), "fallback"},
		"no fallback":       {site(`<xi:include href="none.xml"/>`), failure},
		"deprecated name":   {site(set("fs.defaultFS", "old") + set("fs.default.name", "new") + set("a", "${fs.defaultFS}")), "new"},
		"user":              {site(set("user.name", "ignored") + set("a", "/user/${user.name}")), "/user/" + me.Username},
		"environment":       {site(set("a", "${env.FULL} ${env.EMPTY:-x} [${env.EMPTY-x}] ${env.NOT_SET-y}")), "full x [] y"},
		"unset variable":    {site(set("b", "v") + set("a", "${b}${none}${b}")), "v${none}${b}"},
		"self-reference":    {site(set("b", "v") + set("a", "${b}${a}")), "${b}${a}"},
	}
}

// write returns the path of a new site file.
func write(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	save := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range beside {
		save(name, text)
	}
	save("site.xml", text)
	return filepath.Join(dir, "site.xml")
}

func TestFilesAreReadAsByJava(t *testing.T) {
	for name, c := range cases(t) {
		config, err := Load(write(t, c.file))
		got := config.Get("a")
		if err != nil {
			got = failure
		}
		if got != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}
