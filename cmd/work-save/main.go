// Command work-save keeps what an agent's calls are about to change, so that hookctl undo can put it back.
package main

import (
	"github.com/hookrail/hookrail/internal/hooks/worksave"
	"github.com/hookrail/hookrail/pkg/hook"
)

func main() { hook.Run(worksave.Hook()) }
