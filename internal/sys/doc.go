// Package sys holds every call that depends on the operating system: file locks, atomic writes,
// process groups, a file's identity, and the tuning that keeps a hook's start-up short.
//
// Linux and macOS are supported. Another system needs its own version of the files whose names end in
// _unix.go, _linux.go or _darwin.go, and nothing outside this package.
package sys
