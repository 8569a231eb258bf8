// Command hook-chain runs several hooks in one process, and merges their answers.
// See docs/hook-chain.md.
package main

import "github.com/hookrail/hookrail/internal/hookchain"

func main() { hookchain.Run() }
