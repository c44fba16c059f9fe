package local

import (
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"unskew/internal/hadoop/conf"
	"unskew/internal/hadoop/property"
)

// ErrHelp is what ParseArgs returns for -help and -info.
var ErrHelp = flag.ErrHelp

// Options by the values they take. Generic ones take one, and must come first.
var (
	genericOptions = []string{"D", "conf", "fs", "jt", "files", "libjars", "archives", "tokenCacheFile"}
	flagOptions    = []string{"lazyOutput", "verbose", "debug", "background", "help", "info"}
	listOptions    = []string{"input", "file", "cacheFile", "cacheArchive"}
	valueOptions   = []string{
		"output", "mapper", "combiner", "reducer", "numReduceTasks", "partitioner", "inputformat", "outputformat",
		"inputreader", "cmdenv", "mapdebug", "reducedebug", "io", "jobconf", "dfs", "additionalconfspec",
	}
)

// unusedOptions change no result.
var unusedOptions = []string{"jt", "libjars", "mapdebug", "reducedebug"}

// refusedOptions are those that are not emulated, with what to do instead.
var refusedOptions = map[string]string{
	"archives":       "unpack the archive and ship the directory with -files DIR#NAME",
	"cacheArchive":   "unpack the archive and ship the directory with -files DIR#NAME",
	"tokenCacheFile": "leave it out; HDFS is reached with your Kerberos ticket",
	"inputreader":    "cut records with -D textinputformat.record.delimiter, or in the mapper",
	"background":     "leave it out, and end the command with &",
}

// options holds the values of each option in the order given.
type options map[string][]string

// first returns the value that counts: Hadoop ignores later ones.
func (o options) first(name string) string {
	if len(o[name]) == 0 {
		return ""
	}
	return o[name][0]
}

// ParseArgs reads the arguments that follow "hadoop jar hadoop-streaming.jar".
func ParseArgs(args []string) (Job, error) {
	opts, err := scanOptions(args)
	if err != nil {
		return Job{}, err
	}
	job := Job{
		Inputs:      opts["input"],
		Output:      opts.first("output"),
		Mapper:      opts.first("mapper"),
		Combiner:    opts.first("combiner"),
		Reducer:     opts.first("reducer"),
		InputFormat: opts.first("inputformat"),
		Partitioner: opts.first("partitioner"),
		Env:         opts["cmdenv"],
		Verbose:     opts["verbose"] != nil,
	}
	if job.Properties, err = opts.properties(); err != nil {
		return Job{}, err
	}
	for _, name := range unusedOptions {
		if opts[name] != nil {
			job.Unused = append(job.Unused, "-"+name)
		}
	}
	for _, list := range append([]string{opts.first("files")}, opts["cacheFile"]...) {
		job.Files = append(job.Files, strings.FieldsFunc(list, func(r rune) bool { return r == ',' })...)
	}
	for _, path := range opts["file"] {
		job.Files = append(job.Files, (&url.URL{Path: path}).EscapedPath())
		for _, command := range []*string{&job.Mapper, &job.Combiner, &job.Reducer} {
			*command = shortenShipped(*command, path)
		}
	}
	return job, job.checkRequired()
}

func (j Job) checkRequired() error {
	switch {
	case len(j.Inputs) == 0:
		return errors.New("-input is required")
	case j.Output == "":
		return errors.New("-output is required")
	}
	return nil
}

// scanOptions follows GenericOptionsParser, then StreamJob.
func scanOptions(args []string) (options, error) {
	opts, generic := options{}, true
	for len(args) > 0 {
		word := args[0]
		name, values := optionName(word), args[1:]
		if strings.HasPrefix(word, "-D") && word != "-D" {
			name, values = "D", append([]string{word[2:]}, values...)
		}
		count := slices.IndexFunc(values, func(value string) bool { return optionName(value) != "" })
		if count < 0 {
			count = len(values)
		}

		isGeneric := slices.Contains(genericOptions, name)
		generic = generic && isGeneric
		switch {
		case name == "help", name == "info", word == "-h":
			return nil, ErrHelp
		case name == "" && strings.HasPrefix(word, "-"):
			return nil, fmt.Errorf("unknown option %q", word)
		case name == "":
			return nil, fmt.Errorf("unexpected argument %q; put quotes around a command that has arguments", word)
		case refusedOptions[name] != "":
			return nil, fmt.Errorf("-%s is not emulated; %s", name, refusedOptions[name])
		case isGeneric && !generic:
			return nil, fmt.Errorf("-%s is a generic option, which Hadoop accepts only before the others; move it to the front", name)
		case slices.Contains(flagOptions, name):
			opts[name], args = []string{"true"}, values
			continue
		case count == 0:
			return nil, fmt.Errorf("-%s needs a value", name)
		case slices.Contains(listOptions, name):
			if stray := slices.IndexFunc(values[:count], func(v string) bool { return strings.HasPrefix(v, "-") }); stray > 0 {
				count = stray
			}
		default:
			count = 1
		}
		opts[name], args = append(opts[name], values[:count]...), values[count:]
	}
	return opts, nil
}

// optionName returns the option that word names, or "".
func optionName(word string) string {
	name, isOption := strings.CutPrefix(word, "-")
	name = strings.TrimPrefix(name, "-")
	if isOption && slices.Contains(slices.Concat(genericOptions, flagOptions, listOptions, valueOptions), name) {
		return name
	}
	return ""
}

// properties gathers the configuration, from its weakest source to its strongest.
func (o options) properties() (map[string]string, error) {
	props := map[string]string{}
	setFrom := func(option string, names ...string) {
		if o[option] == nil {
			return
		}
		for _, name := range names {
			props[name] = o.first(option)
		}
	}
	fromFiles := conf.Config{}
	for _, path := range slices.Concat(o["conf"], o["additionalconfspec"]) {
		if err := fromFiles.ReadFile(path); err != nil {
			return nil, fmt.Errorf("-conf: %w", err)
		}
	}
	for _, name := range fromFiles.Names() {
		props[name] = fromFiles[name].Value
	}
	setFrom("fs", "fs.defaultFS")
	for _, pair := range slices.Concat(o["D"], o["jobconf"]) {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, fmt.Errorf("-D %q has no value; write -D name=value", pair)
		}
		props[property.CurrentName(name)] = value
	}
	setFrom("dfs", "fs.defaultFS")
	setFrom("numReduceTasks", "mapreduce.job.reduces")
	setFrom("outputformat", "mapred.output.format.class")
	setFrom("lazyOutput", lazyOutputProperty)
	setFrom("io", "stream.map.input", "stream.map.output", "stream.reduce.input", "stream.reduce.output")
	return props, nil
}

// shortenShipped replaces the program of a command by its base name if it is
// the file that -file ships.
func shortenShipped(command, shipped string) string {
	program, _, _ := strings.Cut(command, " ")
	programInfo, programErr := os.Stat(program)
	shippedInfo, shippedErr := os.Stat(shipped)
	if programErr != nil || shippedErr != nil || !os.SameFile(programInfo, shippedInfo) {
		return command
	}
	return filepath.Base(program) + command[len(program):]
}
