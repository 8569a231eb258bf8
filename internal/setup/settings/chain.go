package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Chain returns the entry's call of hook-chain, if it has one.
func (h Handler) Chain() (Call, bool) {
	at := slices.IndexFunc(h.Calls, func(call Call) bool { return call.Name() == registration.Chain })
	if at < 0 {
		return nil, false
	}
	return h.Calls[at], true
}

// Links returns the hooks in a call of hook-chain, each as if it were a program in the chain's folder.
func (c Call) Links() (links []Call) {
	folder := strings.TrimSuffix(c[0].Value, registration.Chain)
	for start, end := range registration.Links(c.Args()) {
		link := slices.Clone(c[1+start : 1+end])
		link[0].Value = folder + link[0].Value
		links = append(links, link)
	}
	return links
}

// perHook returns one handler for each hook in an entry's chain, or else the entry as it is.
func (h Handler) perHook() (handlers []Handler) {
	if chain, ok := h.Chain(); ok {
		for _, link := range chain.Links() {
			if utils.HasField(registration.HookNames, link.Name()) {
				h.Link = link
				handlers = append(handlers, h)
			}
		}
	}
	if len(handlers) == 0 {
		return []Handler{h}
	}
	return handlers
}

// IsChained reports whether hook-chain runs the instance.
func (in Instance) IsChained() bool { return filepath.Base(in.Program) == registration.Chain }

// Argv returns the program and the arguments that start the instance by itself.
func (in Instance) Argv() []string {
	if in.IsChained() {
		return slices.Concat([]string{in.Program, in.Name}, in.Args)
	}
	return slices.Concat([]string{in.Program}, in.Args)
}
