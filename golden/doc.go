// Package golden holds the recorded verdicts of the guards on several thousand calls, so that
// no verdict changes unnoticed. The calls are only judged, never run.
//
// After a change that is meant, record it with its reason:
//
//	go test ./golden -update -why 'rsync has the option --partial-dir'
package golden
