package catalog

import (
	"github.com/hookrail/hookrail/internal/hooks/approveonce"
	"github.com/hookrail/hookrail/internal/hooks/bashallow"
	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/hooks/fileformat"
	"github.com/hookrail/hookrail/internal/hooks/llmjudge"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/hooks/secretscan"
	"github.com/hookrail/hookrail/internal/hooks/sessionguide"
	"github.com/hookrail/hookrail/internal/hooks/stopgate"
	"github.com/hookrail/hookrail/internal/hooks/toolguard"
	"github.com/hookrail/hookrail/pkg/hook"
)

// hooks lists every hook; registration.go says how each is installed.
// hookctl links them all, so none of these packages may import the Anthropic SDK.
func hooks() []hook.Hook {
	return []hook.Hook{
		bashblock.Hook(),
		pathguard.Hook(),
		toolguard.Hook(),
		secretscan.Hook(),
		approveonce.Hook(),
		sessionguide.Hook(),
		bashallow.Hook(),
		fileformat.Hook(),
		stopgate.Hook(bashblock.Hook(), pathguard.Hook()),
		llmjudge.Hook(nil),
	}
}
