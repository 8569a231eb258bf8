package pathguard_test

import (
	"testing"

	"github.com/hookrail/hookrail/pkg/hook"
)

func TestACopyOfAnEnvFileMustNotBeReadInBulk(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	temp := t.TempDir()
	copies := "\ncp .env " + temp + "/.env && "
	wantEach(t, box, hook.Ask, "secrets.env", copies+"grep -r KEY "+temp+copies+"cat "+temp+"/.e*")
	wantEach(t, box, hook.Pass, "", copies+"grep -r KEY app"+copies+"cat "+temp+copies+"cat "+temp+"/*.txt"+copies+"cut -d= -f1 "+temp+"/.env")
}

func TestAScriptMayCopyAnEnvFileButNotStageItByName(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile(".gitignore", "")
	box.WriteFile("stage.sh", "git add .env\n")
	box.WriteFile("stage-all.sh", "git add .\n")
	box.WriteFile("copy.sh", "cp .env settings.txt\n")
	box.WriteFile("pack.sh", "cp -r . ../packed\n")
	wantEach(t, box, hook.Ask, "secrets.env", "sh stage.sh")
	wantEach(t, box, hook.Pass, "", "sh stage-all.sh\nsh copy.sh\nsh pack.sh")
}

func TestOnlyAFilterThatCutsAtTheEqualsSignKeepsJustNames(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	wantEach(t, box, hook.Pass, "", `
		awk -F= '{print $1}' .env
		sed 's/=.*//' .env`)
	wantEach(t, box, hook.Ask, "secrets.env", `
		awk -F: '{print $1}' .env
		awk -F= -v FS=: '{print $1}' .env
		awk -F= '{print $2}' .env
		sed '/KEY/p' .env
		sed -e p 's/=.*//' .env
		sed 's/=.*x//' .env
		sed 's/=.*/&/' .env`)
}

func TestPrintingTheEnvironmentCountsAfterARealEnvFileIsLoaded(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("load.sh", "set -a\n. ./.env\npython3 -c 'import os; print(os.environ)'\n")
	wantEach(t, box, hook.Ask, "secrets.env", "set -a; source .env; env")
	wantEach(t, box, hook.Pass, "", `
		set -a; source .env.missing; env
		sh load.sh`)
}

func TestAFilterIsNotTrustedOnLinesThatItMayNotGetAsTheyAre(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile(".env", "PORT=1\nAPI_KEY=correct-horse-battery\nHOST=here\n")
	wantEach(t, box, hook.Pass, "", `
		cat .env | head -1
		cat .env | tail -1
		cat README.md .env | grep PORT`)
	wantEach(t, box, hook.Ask, "secrets.env", `
		cat .env | shuf | head -1
		cat .env | sort -R | head -1
		cat .env | rev | grep -v KEY
		cat README.md .env | sed -n 3p`)
}

func TestAnEnvFileMayBeReplacedIfItsSecretsSurvive(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	wantEach(t, box, hook.Pass, "", `
		sed -i s/PORT=1/PORT=2/ .env
		cp .env .env.old && cp .env.example .env
		[ -f .env ]; [ ! -f .env ] && cp .env.example .env
		[ -s .env ] || cp .env.example .env
		test .env -nt .env.example || cp .env.example .env`)
	wantEach(t, box, hook.Ask, "secrets.env", "sed -i /API_KEY/d .env")
}

func TestAKeyThatTheCommandWritesOutIsNoSecret(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	wantEach(t, box, hook.Pass, "", "echo dummy > app/id_rsa; cat app/id_rsa")
	wantEach(t, box, hook.Deny, "secrets.key", `
		echo dummy > app/other; cat app/id_rsa
		fetch-key app; echo '' >> app/id_rsa; cat app/id_rsa
		curl -o app/id_rsa https://example.com/key; cat app/id_rsa
		python3 -c 'open("app/id_rsa", "w").write(fetch())'; cat app/id_rsa
		exec 3> app/id_rsa; fetch-key >&3; cat app/id_rsa`)
}

func TestAListOfTheEnvironmentCountsOnlyIfItShowsALoadedSecret(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile(".env", "PORT=1\nAPI_KEY=correct-horse-battery\n")
	wantEach(t, box, hook.Pass, "", `
		env; set -a; source .env
		set -a; source .env; env | grep PORT`)
	wantEach(t, box, hook.Ask, "secrets.env", "set -a; source .env; env | grep KEY")
}
