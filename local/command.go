package local

import (
	"fmt"
	"os"
	"path/filepath"
)

// findProgram looks in a task's working directory and then on this process's
// PATH. The first file wins, executable or not (PathFinder).
func findProgram(program, workDir string) (string, error) {
	if filepath.IsAbs(program) {
		return program, nil
	}
	for _, dir := range append([]string{workDir}, filepath.SplitList(os.Getenv("PATH"))...) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(workDir, dir)
		}
		path := filepath.Join(dir, program)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	return "", fmt.Errorf("%q is neither in the task's working directory nor on the PATH; "+
		"ship it with -files and call it by its base name, or give its absolute path", program)
}
