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
	"github.com/hookrail/hookrail/internal/hooks/worksave"
)

// All returns every hook, the default ones first. After a change, run `go test ./internal/setup/catalog -update`.
// hookctl links them all, so none of these packages may import the Anthropic SDK.
func All() []Entry {
	return []Entry{
		{bashblock.Hook(), bashblock.Registration()},
		{pathguard.Hook(), pathguard.Registration()},
		{toolguard.Hook(), toolguard.Registration()},
		{secretscan.Hook(), secretscan.Registration()},
		{worksave.Hook(), worksave.Registration()},
		{approveonce.Hook(), approveonce.Registration()},
		{sessionguide.Hook(), sessionguide.Registration()},
		{bashallow.Hook(), bashallow.Registration()},
		{fileformat.Hook(), fileformat.Registration()},
		{stopgate.Hook(bashblock.Hook(), pathguard.Hook()), stopgate.Registration()},
		{llmjudge.Hook(nil), llmjudge.Registration()},
	}
}
