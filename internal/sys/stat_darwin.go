package sys

import "syscall"

func ctime(raw *syscall.Stat_t) int64 { return raw.Ctimespec.Nano() }
