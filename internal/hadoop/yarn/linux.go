package yarn

import (
	"debug/elf"
	"fmt"
	"os"
	"slices"
)

// CheckLinux fails unless the file is a static Linux executable, the only
// kind that runs on a node whatever libraries it has.
func CheckLinux(path string) error {
	const cure = "build it with CGO_ENABLED=0 GOOS=linux and the GOARCH of the cluster's nodes"
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	binary, err := elf.NewFile(file)
	switch {
	case err != nil,
		binary.OSABI != elf.ELFOSABI_NONE && binary.OSABI != elf.ELFOSABI_LINUX,
		binary.Type != elf.ET_EXEC && binary.Type != elf.ET_DYN:
		return fmt.Errorf("%s is not a Linux executable, so it cannot run on the cluster; %s", path, cure)
	case slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }):
		return fmt.Errorf("%s needs shared libraries that the cluster's nodes may lack; %s", path, cure)
	}
	return nil
}
