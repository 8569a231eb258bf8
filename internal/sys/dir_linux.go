package sys

import "golang.org/x/sys/unix"

// keepAccessTime spares the disk a write for each file that is read.
const keepAccessTime = unix.O_NOATIME
