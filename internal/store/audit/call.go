package audit

import (
	"strings"
	"time"
)

// IsOfSameCall reports whether a later record is about the call, or other event, that this one is about.
// Not every client gives its calls an id, and earlier versions logged none.
func (r *Record) IsOfSameCall(later *Record) bool {
	const longestHook = time.Minute
	switch {
	case r.CallID != "" && later.CallID != "":
		return r.CallID == later.CallID && r.Session == later.Session
	case r.Session != later.Session || r.Tool != later.Tool || !startAlike(r.Call, later.Call):
		return false
	case r.Event == later.Event:
		return r.Hook != later.Hook && later.Time.Sub(r.Time) < longestHook
	}
	return r.Tool != "" && strings.HasPrefix(later.Event, "PostTool")
}

// startAlike compares two texts of a call, which a record cuts to what its reason leaves room for.
func startAlike(a, b string) bool {
	const neverCut = maxCallText - 2*MaxField - 64
	return a[:min(len(a), neverCut)] == b[:min(len(b), neverCut)]
}
