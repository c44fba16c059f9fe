package plan

import (
	"slices"
	"strings"
	"testing"

	"unskew/internal/hadoop/conf"
	"unskew/internal/hadoop/property"
)

// spellings returns the names under which Hadoop takes a property.
func spellings(name string) []string {
	names := []string{name, " " + name, name + "\t"}
	for old, current := range property.Renamed() {
		if current == name {
			names = append(names, old, " "+old+" ")
		}
	}
	return names
}

func pinned(site conf.Config, own *Own) ([]string, error) {
	r, job := &Request{Site: Site{Config: site}, Own: own}, &Job{Reducers: 2}
	err := r.pinReserved(job)
	return job.Properties, err
}

func TestReservedPropertiesAreRefusedOrPinned(t *testing.T) {
	for name, value := range reliedOn {
		for _, spelling := range spellings(name) {
			if CheckProperty(spelling+"=7") == nil {
				t.Errorf("-D %q is accepted", spelling)
			}
			got, err := pinned(conf.New(map[string]string{spelling: "7"}), nil)
			if want := []string{name + "=" + value}; err != nil || !slices.Equal(got, want) {
				t.Errorf("%q in a site file: got %q, %v; want %q", spelling, got, err, want)
			}
		}
		if _, err := pinned(conf.Config{name: {Value: value, HasValue: true, Final: true}}, nil); err != nil {
			t.Errorf("%s is final at the value that plans rely on: %v", name, err)
		}
		_, err := pinned(conf.Config{name: {Value: "7", HasValue: true, Final: true, File: "site.xml"}}, nil)
		if err == nil || !strings.Contains(err.Error(), "site.xml sets "+name) {
			t.Errorf("%s is final at another value: got %v", name, err)
		}
	}
}

func TestWhatCannotBePinnedIsRefused(t *testing.T) {
	for name, final := range map[string]bool{
		reducesProperty: true, delimiterProperty: false, "mapred.combiner.class": false, "mapreduce.input.pathFilter.class": false,
	} {
		if _, err := pinned(conf.Config{name: {Value: "7", HasValue: true, Final: final}}, &Own{}); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
	if got, err := pinned(conf.New(map[string]string{reducesProperty: "7", "mapreduce.job.queuename": "etl"}), nil); got != nil || err != nil {
		t.Errorf("harmless properties gave %q, %v", got, err)
	}
}
