package sys

import (
	"os"
	"strconv"
)

// PathOf returns the path of a file that is open, such as an inherited standard output.
func PathOf(file *os.File) (string, error) {
	return os.Readlink("/proc/self/fd/" + strconv.Itoa(int(file.Fd())))
}
