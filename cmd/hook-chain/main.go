// Command hook-chain runs several hooks in one process, and merges their answers.
// See docs/hook-chain.md.
package main

import (
	"os"

	"github.com/hookrail/hookrail/internal/hookchain"
	"github.com/hookrail/hookrail/pkg/hook"
)

func main() {
	os.Exit(hookchain.Main(hook.Process{Args: os.Args[1:], Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}
