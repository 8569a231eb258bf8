// Package saved is work-save's store: it keeps the versions of files that an agent's calls
// change, says what a call has lost, and puts it back.
//
// Each project has a manifest, which is the state of its files as last seen, and a journal, which
// lists every change that was seen and the call that made it. Three steps bring both up to date:
//
//   - A scan compares the disk with the manifest, by size, times and inode (scan.go).
//   - The content of each file that differs is kept: by its id if git has it, else as a copy (keep.go).
//   - Each change is put down to one of the calls that were running (calls.go).
//
// [Project.Begin] does this before a call, and [Project.End] after it. A repository's .git is saved like any
// other folder, except that its object files are hard-linked: git never changes them, so they cost no space.
// Nothing here writes into a project or its repository, except [Plan.Apply].
//
// Every write is either an append or a rename, and a project is locked while it is open. So a kill
// at any moment loses at most the knowledge of the last scan, which the next one regains.
package saved
