package local_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"unskew/local"
)

func TestParseArgs(t *testing.T) {
	got, err := local.ParseArgs(strings.Fields(`-D a=1 -Da=2=3 -D mapred.reduce.tasks=5 -files x,y#z -files ignored
		-input a b,c --input d -output out -mapper m -mapper ignored -numReduceTasks 0 -cmdenv A=1 -cmdenv B=2 -file 100% -verbose`))
	check(t, err)
	want := local.Job{
		Inputs: []string{"a", "b,c", "d"}, Output: "out", Mapper: "m", Files: []string{"x", "y#z", "100%25"},
		Env: []string{"A=1", "B=2"}, Properties: map[string]string{"a": "2=3", "mapreduce.job.reduces": "0"}, Verbose: true,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if _, err := local.ParseArgs([]string{"-input", "a", "--help"}); !errors.Is(err, local.ErrHelp) {
		t.Errorf("--help gave %v", err)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	const job = " -input in -output out "
	for args, want := range map[string]string{
		"-output out":                                            "-input is required",
		"-input in":                                              "-output is required",
		job + "-mapper":                                          "-mapper needs a value",
		job + "-mapper -reducer cat":                             "-mapper needs a value",
		job + "-mapper python map.py":                            `unexpected argument "map.py"`,
		"-input in -ouptut out":                                  `unknown option "-ouptut"`,
		job + "-files a":                                         "move it to the front",
		"-D name" + job:                                          "-D name=value",
		"-conf missing.xml" + job:                                "missing.xml",
		"-archives env.zip" + job:                                "-archives is not emulated",
		"-files missing.py" + job:                                "cannot ship missing.py",
		"-files a/x,b/x" + job:                                   `already called x`,
		"-files a#../x" + job:                                    "cannot be its name",
		"-files 100%" + job:                                      "not a URI",
		"-input in, -output out":                                 "stray comma",
		job + "-background":                                      "-background is not emulated",
		job + "-inputreader StreamXmlRecord":                     "-inputreader is not emulated",
		job + "-io typedbytes":                                   "typedbytes is not emulated",
		job + "-mapper com.example.Mapper":                       "com.example.Mapper is a Java class",
		job + "-mapper ''":                                       "names no program",
		job + "-inputformat com.example.In":                      "-inputformat com.example.In is not emulated",
		job + "-outputformat com.example.Out":                    "-outputformat com.example.Out is not emulated",
		job + "-partitioner com.example.Parts":                   "-partitioner com.example.Parts is not emulated",
		job + "-numReduceTasks ten":                              `mapreduce.job.reduces is "ten"`,
		job + "-numReduceTasks 2000000000":                       "up to 100000",
		job + "-reducer cat":                                     "use -mapper cat",
		"-D unskew.local.memory.mb=1g" + job:                     "unskew.local.memory.mb",
		"-D unskew.local.paralelism=1" + job:                     "unskew.local.paralelism",
		"-D mapred.output.value.groupfn.class=a.B" + job:         "group.comparator.class=a.B is not emulated",
		"-D mapreduce.map.failures.maxpercent=5" + job:           "maxpercent=5 is not emulated",
		"-D mapreduce.job.output.key.comparator.class=a.B" + job: "a.B is not emulated",
		"-D stream.reduce.output=keyonlytext" + job + "-mapper cat -combiner cat":               "the combiner writes other types",
		"-D mapred.output.compress=true -D mapred.output.compression.codec=a.B" + job:           "a.B is not emulated",
		"-D mapred.text.key.partitioner.options=-kx" + job + "-mapper cat" + fieldPartition:     `"-kx" is not of the form`,
		"-D mapreduce.map.output.key.field.separator=::" + job + "-mapper cat" + fieldPartition: "one byte",
	} {
		t.Chdir(tree{"in": "a\n"}.write(t))
		job, err := local.ParseArgs(strings.Fields(args))
		if err == nil {
			_, err = local.Run(t.Context(), job)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
