// Command stop-gate keeps the agent working until the repository's checks pass.
package main

import (
	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/hooks/stopgate"
	"github.com/hookrail/hookrail/pkg/hook"
)

func main() { hook.Run(stopgate.Hook(bashblock.Hook(), pathguard.Hook())) }
