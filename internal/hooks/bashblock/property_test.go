package bashblock

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// In these templates CODE is a command as it stands, QUOTED the same as one word, BASE64 and HEX
// its encodings, and NAME a name that no other layer uses.
const wrappings = `
( CODE⏎)
{ CODE⏎} 2>&1 | cat
if ls; then CODE⏎fi
ls || { CODE⏎}
while ls; do CODE⏎done
for NAME in a b; do CODE⏎done
case $1 in *) CODE⏎;; esac
NAME() { CODE⏎}; NAME
echo "$( CODE⏎)"
cat <( CODE⏎)
cat <<NAME | sh⏎$(printf %s QUOTED)⏎NAME
bash <<'NAME'⏎CODE⏎NAME
eval QUOTED
NAME=QUOTED; eval "$NAME"
trap QUOTED EXIT
sudo -u dev env A=1 timeout 5 bash -c QUOTED
nohup nice -n 1 sh -ec QUOTED
su dev -c QUOTED
flock lock -c QUOTED
ssh host QUOTED
docker exec box sh -c QUOTED
NAME=QUOTED find . -maxdepth 0 -exec sh -c 'eval "$NAME"' \;
printf '%s\0' QUOTED | xargs -0 bash -c
printf %s QUOTED | bash
printf %s QUOTED > NAME.sh; . ./NAME.sh
exec 3<<< QUOTED; bash <&3
echo BASE64 | base64 -d | sh
eval "$(xxd -r -p <<< HEX)"
`

const quotings = `
echo QUOTED
printf '%s\n' QUOTED >> notes.md
git commit -m QUOTED
grep -rnF -e QUOTED . | head
NAME=QUOTED; echo "$NAME"
cat > NAME.sh <<'NAME'⏎CODE⏎NAME
sh -c 'echo "$1"' _ QUOTED
wc -c <<< QUOTED
echo BASE64 | base64 -d
`

func layer(rng *rand.Rand, templates, code string) string {
	return strings.NewReplacer(
		"CODE", code, "QUOTED", utils.ShellQuote(code), "NAME", fmt.Sprintf("n%x", rng.Uint32()),
		"BASE64", base64.StdEncoding.EncodeToString([]byte(code)), "HEX", hex.EncodeToString([]byte(code)),
	).Replace(pick(rng, templates))
}

func pick(rng *rand.Rand, list string) string {
	lines := strings.Split(strings.TrimSpace(list), "\n")
	return strings.ReplaceAll(lines[rng.IntN(len(lines))], "⏎", "\n")
}

func TestWrappingStopsAndQuotingPasses(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", "git push", "-log", "off")
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 8))
		command := pick(rng, certainSpellings+strings.TrimPrefix(doubtfulSpellings, "\n"))
		if strings.Contains(command, "gi[t]") {
			continue // it needs this machine's disk, which ssh leaves
		}
		for range 1 + rng.IntN(3) {
			command = layer(rng, wrappings, command)
		}
		if got := box.Bash(command); got.Verdict == hook.Pass || got.Status != 0 {
			t.Errorf("seed %d: not stopped:\n%s\n%s", seed, command, got.Reason)
		}
		command = layer(rng, quotings, command)
		if got := box.Bash(command); got.Verdict != hook.Pass || got.Status != 0 {
			t.Errorf("seed %d: stopped as data:\n%s\n%s", seed, command, got.Reason)
		}
	}
}
