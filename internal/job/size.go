package job

import (
	"fmt"
	"strconv"

	"github.com/docker/go-units"
)

// sizeLimit leaves room to add and multiply sizes.
const sizeLimit = 1 << 60

// ParseSize reads a number of bytes. As in Hadoop, 64m is 64 MiB; so are 64MB and 64MiB.
func ParseSize(text string) (int64, error) {
	size, err := units.RAMInBytes(text)
	if err != nil || size < 1 || size >= sizeLimit {
		return 0, fmt.Errorf("%q is not a size; write one like 512k, 64m or 2g", text)
	}
	return size, nil
}

// formatSize is exact, where the library would round.
func formatSize(size int64) string {
	if size%units.MiB == 0 {
		return strconv.FormatInt(size/units.MiB, 10) + "m"
	}
	return strconv.FormatInt(size, 10)
}
