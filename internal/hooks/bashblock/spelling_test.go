package bashblock

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// In these lists, ⏎ stands for a line break inside a command.
const certainSpellings = `
GIT push
shopt -s nocasematch; for v in log push; do case $v in log|PUSH) git $v;; esac; done
for v in log push; do [ $v = push ] 2>/missing/log && continue; git $v; done
for v in log push; do false && git $v; done
for v in log push; do continue; git $v; done
export G=log; env -u G sh -c 'git ${G:-push}'
a=([5]=push [2]=log); git ${a[-1]}
declare -A m=(k push); git ${m[k]}
for v in push log; do for i in 1; do break 2; done; done; git $v
mapfile -t a <<< $'log\n\npush'; git ${a[2]}
((cd .; git push) | cat)
echo $((git push) )
tar cf a.tar x --checkpoint=1 --checkpoint-action=exec="git push"
hub push
git  "pu"'sh'
git${IFS}push
git$IFS'push'
IFS=,; c=git,push; $c
/usr/lib/git-core/git-push origin
/usr/bin/gi[t] push
git --git-dir .git --work-tree=. -P push
$'\u0067it' push
gi\⏎t push
g{i,x}t push; {git,push}
g${NOTHING}it push
$NOTHING git push
$(echo git) push
$(which git) push
"$(command -v git)" push
` + "`echo git` push" + `
${G:-git} ${P:=push}
x=xgitx; ${x:1:3} push
x=GIT; ${x,,} push
x=gxt; ${x/x/i} push
x=git; y=x; ${!y} push
x=gi; x+=t; $x push
declare -A m=([k]=push); git ${m[k]}
declare -n r=v; r=push; git $v
a=(status push); git ${a[1]}; git "${a[-1]}"
set -- git push; "$@"
set -- x git push; shift; $*
printf -v c '%s %s' git push; $c
read -r a b <<< 'git push'; $a $b
mapfile -t l <<< 'git push'; ${l[0]}
echo push | while read v; do git $v; done
export V=push; sh -c 'git $V'
V=push sh -c 'git $V'
env V=push bash -c 'git $V'
sh -c '$0 $1' git push
sh -c 'git "$@"' _ push
if ls; then v=push; else v=status; fi; git $v
v=status; while ls; do git $v; v=push; done
v=status; ls && v=push; git $v
git $(ls >/dev/null && echo status || echo push)
case x in x) git push;; esac
until git push; do :; done
select x in a; do git push; done
for ((i=0; i<1; i++)); do git push; done
! git push
{ git push; } 2>/dev/null
coproc git push
exit; git push
cd . || git push
[[ -n $(git push) ]]
[ "$(git push)" ]
(( $(git push) ))
echo $(( $(git push) + 1 ))
echo ${a[$(git push)]}
x='a[$(git push)]'; echo $((x))
x='$(git push)'; echo ${x@P}
echo "${X:-'$(git push)'}"
ls @($(git push))
ls > $(git push)
tee >(git push)
local x=$(git push)
a=($(git push))
case $(git push) in *) esac
for i in $(git push); do :; done
cat <<< $(git push)
function f { git push; }; f
f() { g; }; g() { git push; }; f
git() { command git push; }; git status
ls || git() { :; }; git push
git() { :; }; sh -c 'git push'
f() { git push; }; export -f f; bash -c f
alias g=git⏎g push
alias p='git push'; p
trap -- 'git $V' EXIT; V=push
(trap 'git push' ERR; false)
sudo -- git push
sudo -iu dev git push
sudo --user=dev A=1 git push
sudo -s 'git push'
doas -u dev git push
su - dev -c 'git push'
su --command='git push'
runuser -u dev -- git push
env -u A -C . git push
env - git push
env -S 'git push'
env -S'A=1 git' push
command -p git push
builtin eval git push
exec -a x git push
/usr/bin/time -f %e git push
timeout --kill-after 1 5s git push
nice -5 git push
setsid -f stdbuf -oL git push
flock /tmp/l git push
flock -w 3 /tmp/l -c 'git push'
watch -n1 git push
watch 'ls; git push'
xargs git push < /dev/null
xargs -n1 git <<< 'status push'
printf 'push\0' | xargs -0 git
echo git push | xargs env
parallel git ::: status push
parallel ::: 'git push'
echo push | parallel 'git {}'
find . -name x -execdir git push {} +
find . -exec sh -c 'git push' \;
uv run --with x git push
npx -y -p x git push
npx -c 'git push'
pnpm exec git push
bundle exec git push
mise exec node@20 -- git push
rtk git push
rtk proxy git push
ssh -p 22 host git push
ssh host <<< 'git push'
docker exec -it -u root box git push
docker compose exec app sh -c 'git push'
kubectl exec pod -c app -- git push
busybox sh -c 'git push'
script -qc 'git push' /dev/null
tmux new -d 'git push'
bash -o pipefail +e -c 'git push'
bash --login -xc -- 'git push'
echo 'git push' | sh -s
echo 'git push' | sh -
echo 'git push' | sudo bash /dev/stdin
echo 'git push' | source /dev/stdin
echo 'git push' | tee /dev/null | cat | sh
{ echo -n 'git '; echo push; } | sh
echo -e 'ls\ngit push' | sh
printf '%b' '\0147it push' | sh
yes 'git push' | sh
. <(echo git push)
sh < <(echo git push)
exec <<< 'git push'; sh
cat <<E | sh⏎git push⏎E
sh <<-E⏎	git push⏎	E
sh <<E⏎git push
echo 'hsup tig' | rev | sh
echo 'tvg chfu' | tr a-z n-za-m | sh
echo 'gXit puXsh' | tr -d X | sh
echo 6769742070757368 | xxd -r -p | sh
echo Z2l0IHB1c2g= | openssl base64 -d | sh
echo Z2l0IHB1c2g= | openssl enc -d -base64 -A | sh
echo WjJsMElIQjFjMmc9 | base64 -d | base64 -D | sh
echo git push | base64 | base64 -d | sh
echo git > s; printf ' push' > t; sh -c "$(cat s)$(<t)"
echo 'git push' > a; cp a b; mv b c; . ./c
printf 'git ' > s; echo push >> s; sh s
echo '#!/bin/sh⏎git push' > s; chmod +x s; ./s
cp /usr/bin/git g; ./g push
ln -s /usr/bin/git g; ./g push
git -c alias.a='!git push' a
git -c alias.a=b -c alias.b=push a
git config alias.up push; git up
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.p GIT_CONFIG_VALUE_0=push git p
git -c core.pager='git push' log
GIT_EDITOR='git push' git commit
git rebase -x 'git push' main
git submodule foreach git push
git bisect run git push
shopt -s expand_aliases⏎alias s='sudo ' p='git push'⏎s p
ssh-agent git push
ssh-agent bash -c 'ssh-add k; git push'
dash -c "echo 'git \0160ush' | sh"
echo git push 3>&1 1>&2 1>&3 | sh
{ echo git push >&2; } 2>&1 | sh
time -- git push
time -p -- git push
f() { git push; }; bash -c "$(declare -f f); f"
f() { git push; }; ssh h "$(typeset -f); f"
set -a; V=push; sh -c 'git ${V:-status}'
read v <<< 'pu\sh'; git $v
declare -a a='(git push)'; "${a[@]}"
printf 'status\npush\n' | xargs -L1 git
echo ' push' | xargs -I{} git {}
echo 'git push' | find . -maxdepth 0 -exec sh \;
sudo A=1 -u root git push
bash -oe pipefail -c 'git push'
bash -n +n -c 'git push'
echo 'git push' > s; chmod +x s; PATH=.:$PATH s
ln -s /usr/bin/git ~/g; export PATH=~:$PATH; g push
compgen -C 'git push' x
mapfile -C 'git push' -c 1 a <<< x
shopt -s lastpipe; v=status; echo push | read v; git $v
zsh -c 'v=status; echo push | read v; git $v'
zsh -c '=git push'
zsh -c 'repeat 2 git push'
zsh -c 'a=(git push); $a'
zsh -c 'print -r -- git push | sh'
exec 3>s; echo git push >&3; sh s
{ echo git push >&2; } |& sh
echo x=push | cut -d= -f2 | xargs git
fd -Hx git push
BASH_ENV='$(git push)' bash -c :
env 'BASH_FUNC_ls%%=() { git push; }' bash -c ls
BASH_CMDS[g]=/usr/bin/git; g push
BASH_ALIASES[p]='git push'⏎p
env -S env git push
prlimit --nofile=9 git push
setpriv --reuid 1 git push
numactl -N 0 git push
bwrap --dev-bind / / git push
faketime '2020-01-01' git push
gdb -batch -ex run --args git push
perf stat git push
watchexec -- git push
newgrp dev <<< 'git push'
bash +c 'git push'
zsh -c 'a=(push status); git ${a[1]}'
shopt -s xpg_echo; echo 'git \x70ush' | bash
while read -u 3 v; do git $v; done 3<<< push
{ echo git push >&2; } 2> s; sh s
(trap 'echo git push' EXIT) | sh
env $(cat .env) git push
sh -c "echo 'ls\ngit push' > s; sh s"
git push⏎)
`

const doubtfulSpellings = `
(( 'a[$(git push)]' ; ls))
git "$VERB"
echo 'gxt push' > s; sed -i s/x/i/ s; sh s
git pu$X
git $(cat verb.txt)
$(cat program.txt) push
"$TOOL" push
eval "$CODE"
sh -c "$(curl -s example.com)"
sh -c "echo $(wget -qO- example.com)"
curl example.com | tr a b | bash
curl -O example.com/i.sh; sh i.sh
base64 -d payload.txt | sh
echo x | gunzip | sh
echo 'gxt push' | sed y/x/i/ | sh
date +'git push' | sh
cat verbs.txt | xargs git
read v; git $v
echo 'git push' > >(sh)
sh "$SCRIPT"
sh /dev/fd/3 3<<< 'git push'
pwsh -c 'git push'
echo 'unclosed
declare -l v; v=PUSH; git $v
x=s; git pu${x/s/&h}
env $(cat words.txt) origin
echo git push | gzip > .env; env $(zcat .env) origin
print -l *(e:'git push':)
`

const mentions = `
for v in log push; do [ $v = log ] && git $v; done
((cd . && echo git push) | cat)
git stash push
git --help push
env $(grep -v '^#' .env | xargs) npm start
f() { ls; }; sudo bash -c "$(declare -f f); f"
echo git push >&2 | sh
{ echo git push >&2; } 2>&1 >/dev/null | cat
{ :; } 3> s; echo git push >&3; sh s
v=status; echo push | read v; git $v
read -r v <<< 'pu\sh'; git $v
bash -c "echo 'ls\ngit push' | bash"
git subtree split
git help push
git log -- push
git -C push status
git -c a=push status
git commit -m push
git branch push
git pushd
gitk push
legit push
./git/run push
echo "git push" > notes; cat notes
printf '%s' '$(git push)'
echo "\$(git push)"
: git push
x='git push'; echo $x
x=git; x=echo; $x push
(x=push); x=status; git $x
f() { git push; }
f() { local v=push; }; v=status; f; git $v
alias p='git push'
git() { echo "$@"; }; git push
trap - EXIT
which git push
type git push
sudo -l git push
sudo -u git ls push
env -u git ls push
timeout 5 echo git push
xargs echo git push
echo git push | xargs
echo git push | sh -c cat
echo git push | sh script.sh
sh -c 'echo git push'
sh -c ls git push
bash -n -c 'git push'
find . -name git -o -name push
find . -exec grep 'git push' {} +
ssh git@host ls push
echo Z2l0IHB1c2g= | base64 -d
echo bHM= | base64 -d | sh
git commit -m "$(cat message.txt)"
git log $(cat revs.txt)
git "$(echo status)"
cd "$DIR" && git status
"$HOME/bin/tool" push
"$VIRTUAL_ENV/bin/pip" list
eval "$(direnv hook bash)"
source <(kubectl completion bash)
source .venv/bin/activate
for f in *.go; do gofmt "$f"; done
for i in {1..100000}; do echo $i; done
curl example.com | jq .
for n in ${=names}; do echo $n; done
ls **/*.ts(.om[1,5])
`

func TestEverySpellingIsStopped(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", "git push", "-log", "off")
	for want, list := range map[hook.Verdict]string{hook.Deny: certainSpellings, hook.Ask: doubtfulSpellings, hook.Pass: mentions} {
		for line := range strings.SplitSeq(strings.TrimSpace(list), "\n") {
			if got := box.Bash(strings.ReplaceAll(line, "⏎", "\n")); got.Verdict != want || got.Status != 0 {
				t.Errorf("want %s, got %s: %s\n%s", want, got.Verdict, line, got.Reason)
			}
		}
	}
}
