package hook

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/hookrail/hookrail/pkg/utils"
)

const minVersionFlag = "min-version"

// sourceVersion is the release that this source leads to. A build that has no number of its own counts as that one.
const sourceVersion = "v0.1.0"

// tooOldError is an unmet -min-version. Its text holds nothing from the flag but a number.
type tooOldError struct{ wanted, have string }

func (e tooOldError) Error() string {
	return fmt.Sprintf("this policy needs hookrail %s or later, and %s is installed; "+
		"get the latest release from https://github.com/hookrail/hookrail and run its `hookctl install`", e.wanted, e.have)
}

func checkVersion(text string) error {
	wanted := releaseOf(text)
	if wanted == "" {
		return errors.New("give a release's number, such as 1.2.0")
	}
	have := releaseOf(utils.Version())
	if have == "" || have == "v0.0.0" {
		have = sourceVersion
	}
	if semver.Compare(have, wanted) < 0 {
		return tooOldError{wanted[1:], have[1:]}
	}
	return nil
}

// releaseOf returns "v1.2.0" for "1.2" or "v1.2.0-4-g1a2b3c", and "" for text that is no version, such as a commit's id.
func releaseOf(version string) string {
	canonical := semver.Canonical("v" + strings.TrimPrefix(version, "v"))
	if isCommit := len(version) >= len("1234567") && !strings.Contains(version, "."); isCommit {
		return ""
	}
	return strings.TrimSuffix(canonical, semver.Prerelease(canonical))
}
