package analysis

import (
	"math/rand/v2"
	"testing"
)

// FuzzAnalyze also checks that nothing later in a command hides its first line.
func FuzzAnalyze(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(generator{rand.New(rand.NewPCG(seed, 2))}.command(1))
	}
	for _, seed := range []string{
		`declare -A m=([a]=b); declare -n r=m; unset 'm[a]'; echo ${r[@]:1:2} ${!r} ${x/#a/b} ${x@Q} ${x: -1:-1}`,
		`exec 3<<<a 4>f; { read -u 3 -a l; echo >&4; } 2>&1 |& mapfile -C echo`,
		`f() { local -a a='(1)'; trap f EXIT; return 1; }; sh -c "$(declare -f)"; alias a='b '; a a`,
		`for ((i=0;i<2;i++)); do case $i in a) ;& *) break;; esac; done; pushd a; popd; cd -; shift 2`,
		`find . ! \( -name a -o -prune \) -exec env -S 'a b' {} + | xargs -L1 -I{} parallel -q echo {1} ::: {}`,
		`printf '%5.2s%b%q%d' a b c 1 | tr a-z '[:upper:]' | xxd -p | base64 -d | bash -oe pipefail +x -s`,
		`zsh -c 'a=(b c); print -l ${(j:,:)a} $a[1] ${a[1]} *(.) =ls; () { : }'; fd -Hx a \; b`,
		`[[ ! -f a && $a == b* ]] || [ 1 -lt 2 ]; coproc a b; time -- cat <<-E` + "\n\t$(a) {01..3}\nE",
	} {
		f.Add(seed)
	}
	env := Env{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, command string) {
		facts := Analyze(t.Context(), "first line\n:\n"+command, env)
		if len(facts.Calls) == 0 || facts.Calls[0].String() != "first line" {
			t.Errorf("the first line is lost; gaps: %v", facts.Gaps)
		}
		for _, call := range facts.Calls {
			_ = call.String()
		}
		facts.Shown()
	})
}
