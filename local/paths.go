package local

// Paths checks that the job can be emulated, and returns its input patterns, one
// by one, and its output. Those with no scheme are put on the job's default file system.
func (j Job) Paths() (inputs []string, output string, err error) {
	p, err := newPlan(j)
	if err != nil {
		return nil, "", err
	}
	return p.input.patterns, p.resolve(j.Output), nil
}

// InputFiles returns the files that the job would read, each as often as it would be read.
func (j Job) InputFiles() (names []string, err error) {
	p, err := newPlan(j)
	if err != nil {
		return nil, err
	}
	listed, err := p.input.list()
	if err != nil {
		return nil, &InputOutputError{err}
	}
	for _, file := range listed {
		names = append(names, file.Path)
	}
	return names, nil
}
