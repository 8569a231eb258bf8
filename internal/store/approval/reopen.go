package approval

import (
	"os"
	"strings"

	"github.com/hookrail/hookrail/internal/store/state"
)

// Reopen turns the shares that other guards have used for an attempt back into questions, when this guard has one too.
// Some clients stop at the first guard that denies, so the guards of one call do not all ask at once.
// Without this, each approval would serve one of them and leave another to ask again.
func (s Share) Reopen(attempt string) {
	suffix := "-" + state.Key(attempt) + used
	for _, file := range s.folder.Names(callOf(s.name) + "-") {
		if name, isOfAttempt := strings.CutSuffix(file, suffix); isOfAttempt && s.folder.Fresh(file, windowOf(attempt)) {
			_ = os.Rename(s.folder.Path(file), s.folder.Path(name+asked)) // at worst that guard asks again
		}
	}
}
