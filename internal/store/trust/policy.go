package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	policyFolder  = "policies"
	maxPolicySize = 1 << 20
)

// Policy is the stored record of what the user has said about one checkout's policy files.
type Policy struct {
	Dir     string            `json:"dir"`
	Ignored bool              `json:"ignored,omitempty"` // not even their deny and ask rules apply
	Digests map[string]string `json:"digests,omitempty"` // of the trusted content, by the file's path in Dir
}

// Digest identifies a file's content. Whoever writes the file must not be able to forge it.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// PolicyOf returns the record for a checkout. A linked worktree without one has its main checkout's.
func PolicyOf(env utils.Env, dir string) Policy {
	// Records are kept under real paths, which most are.
	if policy, found := readPolicy(env, dir); found {
		return policy
	}
	if resolved := utils.Resolve(dir); resolved != dir {
		if policy, found := readPolicy(env, resolved); found {
			return policy
		}
	}
	var policy Policy
	if info, err := os.Lstat(filepath.Join(dir, ".git")); err == nil && !info.IsDir() {
		if main := git.At(dir).MainCheckout(); main != "" {
			policy, _ = readPolicy(env, main)
		}
	}
	return policy
}

// readPolicy runs on every call in a project with a policy, so it avoids the reflection of [state.Read].
func readPolicy(env utils.Env, dir string) (policy Policy, found bool) {
	store, err := state.Open(env, policyFolder)
	if err != nil {
		return policy, false
	}
	data, _ := sys.ReadPlain(store.Path(state.Key(dir)), maxPolicySize) // one that is missing or damaged trusts nothing
	record, err := jsontext.Parse(string(data))
	if err != nil || record.Field("v") != "1" || record.Field("dir").Text() != dir {
		return policy, false
	}
	policy = Policy{Dir: dir, Ignored: record.Field("ignored") == "true", Digests: map[string]string{}}
	for name, digest := range record.Field("digests").Members() {
		policy.Digests[name] = digest.Text()
	}
	return policy, true
}

// Record replaces the record for p.Dir.
func (p Policy) Record(env utils.Env) error {
	store, err := state.Open(env, policyFolder)
	if err != nil {
		return err
	}
	return state.Write(store, state.Key(p.Dir), p)
}

// ForgetPolicy removes the record for dir, and reports whether there was one.
func ForgetPolicy(env utils.Env, dir string) (bool, error) { return remove(env, policyFolder, dir) }

func remove(env utils.Env, folder, dir string) (bool, error) {
	store, err := state.Open(env, folder)
	if err == nil {
		err = os.Remove(store.Path(state.Key(dir)))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
