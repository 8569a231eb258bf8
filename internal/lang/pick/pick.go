// Package pick describes which files below a folder a program picks, without walking the folder.
package pick

// Filter picks entries during a walk from a root, as find, grep -r or rsync would.
type Filter struct {
	// Select says whether an entry may be picked, and whether the walk may enter it.
	Select func(Entry) (picked, enter bool)

	Narrow      bool // it tests names, ages or the like, and not only depth or type
	Exact       bool // it is known to pick nothing that the program would leave out
	FollowLinks bool
	SkipIgnored bool // git-ignored entries are left out

	SkipUntracked bool // so are those that git does not track
	SkipUnchanged bool // so are those that are as git has them

	// Content, if set, says whether a file with this text may be picked, as by grep -l.
	Content func(text string) bool
}

// Entry is a file that a walk has reached.
type Entry struct {
	Path      string // the root as it was spelled, then the names below it
	Depth     int    // 0 for the root
	Dir, Link bool
}
