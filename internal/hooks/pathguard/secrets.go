package pathguard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

func secretPlaces(j *judgement) []string { return j.here.Secrets().Stores() }

// isKind judges a file, or a folder that an access takes as a whole.
func (j *judgement) isKind(f file, kind sensitive.Kind) bool {
	if f.isDir && (kind != sensitive.Store || f.access.Role == program.Create) {
		return false
	}
	return j.here.Secrets().Kind(f.path) == kind
}

func coversKey(j *judgement, f file) bool {
	switch role := f.access.Role; {
	case !j.isKind(f, sensitive.PrivateKey):
		return false
	case role == program.Read:
		return f.exists || !j.isThrowaway(f.path) && !j.isMadeEarlier(f)
	case role == program.Chmod:
		return j.exposes(f)
	}
	return f.exists && f.access.Role != program.Create && !j.isThrowaway(f.path)
}

// isMadeEarlier reports whether the command itself has written the file, with text of its own.
func (j *judgement) isMadeEarlier(f file) bool {
	const recent = 64
	at := slices.Index(j.facts.Accesses, f.access)
	return at > 0 && slices.ContainsFunc(j.facts.Accesses[max(at-recent, 0):at], func(earlier *facts.Access) bool {
		return earlier.Role == program.Write && earlier.Path.Text == f.access.Path.Text && earlier.Content != nil && earlier.Content.Known()
	})
}

func opensToOthers(call *facts.Call) bool {
	if call == nil || call.Name != "chmod" {
		return false
	}
	mode := call.Operand(0).Text
	if strings.Trim(mode, "01234567") == "" {
		return !strings.HasSuffix(mode, "0")
	}
	return slices.ContainsFunc(strings.Split(mode, ","), func(clause string) bool {
		who, granted, _ := strings.Cut(strings.ReplaceAll(clause, "=", "+"), "+")
		granted, _, _ = strings.Cut(granted, "-")
		return (who == "" || strings.ContainsAny(who, "oa")) && strings.ContainsAny(granted, "rwug")
	})
}

// exposes reports whether a chmod opens a secret to other users. A chmod -R over a whole project is not aimed at its keys, and passes.
func (j *judgement) exposes(f file) bool {
	return opensToOthers(f.access.Call) && (f.named || j.isToolFolder(filepath.Dir(f.path)))
}

func coversStore(j *judgement, f file) bool {
	if f.access.Role == program.Chmod && (f.isDir || !j.exposes(f)) {
		return false
	}
	return j.isKind(f, sensitive.Store) && (f.access.Role == program.Read || !j.isThrowaway(f.path))
}

func coversEnvFile(j *judgement, f file) bool {
	if f.isDir || f.access.CannotRun || !sensitive.IsEnvFile(filepath.Base(f.path)) {
		return false
	}
	switch access := f.access; access.Role {
	case program.Load:
		return access.Call != nil && j.printsLoaded(f)
	case program.Read:
		return (f.exists || !j.isMadeEarlier(f)) && j.leaks(f)
	case program.Append:
		return f.exists && isShellCode(f) && !j.isThrowaway(f.path)
	case program.Delete:
		return f.exists && !j.isThrowaway(f.path) && !j.isKeptBeside(f)
	default:
		// A set-up script makes or completes the file, after checks that cannot all be followed.
		isAtStake := f.exists && !j.isThrowaway(f.path) && !access.InScript()
		return isAtStake && !j.isTestedFirst(access) && !j.sparesSecrets(f) && !j.isReplacedSafely(f)
	}
}

// isShellCode recognises a .envrc, which direnv runs.
func isShellCode(f file) bool { return strings.EqualFold(filepath.Base(f.path), ".envrc") }

// isTestedFirst recognises [ -f .env ] || cp .env.example .env.
func (j *judgement) isTestedFirst(access *facts.Access) bool {
	if access.Call == nil || access.Call.Name != "cp" || access.Step < 2 {
		return false
	}
	before := j.facts.Calls[access.Step-2]
	return utils.HasField("test [", before.Name) && slices.Contains(before.Args, access.Spelled)
}
