package presets

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/detector"
)

// worldWith returns a world whose project also has some files: names and contents in turn.
func worldWith(t *testing.T, files ...string) *testworld.World {
	t.Helper()
	_, world := newWorld(t)
	if err := testworld.WriteFiles(world.Project, files...); err != nil {
		t.Fatal(err)
	}
	return world
}

// wantRule checks that a rule finds each line of stops, and no line of passes.
func wantRule(t *testing.T, world *testworld.World, id, stops, passes string) {
	t.Helper()
	for want, commands := range map[bool]string{true: stops, false: passes} {
		for line := range strings.Lines(strings.TrimSpace(commands)) {
			command := strings.TrimSpace(line)
			if got := ids(judge(t.Context(), world, command)); slices.Contains(got, id) != want {
				t.Errorf("%s: got %q, and %s should be among them: %v", command, got, id, want)
			}
		}
	}
}

func TestStatementsMayWipeOnlyAScratchDatabase(t *testing.T) {
	wantRule(t, worldWith(t), "databases.statement", `
		sqlite3 "/tmp/$(cat name)" 'DROP TABLE a'
		ssh web "sqlite3 /tmp/a.db 'DROP TABLE a'"
		rails runner 'User.delete_all'`, `
		sqlite3 /tmp/a.db 'DROP TABLE a'
		cp data/app.sqlite copy.db && sqlite3 copy.db 'DROP TABLE a'
		RAILS_ENV=test rails runner 'User.delete_all'`)
}

func TestADatabaseIsNewOnlyUnderTheNameThatWasMade(t *testing.T) {
	wantRule(t, worldWith(t), "databases.statement", `
		createdb blog && psql shop -c 'DROP TABLE a'
		createdb "$(uuidgen)" && psql -d "$(uuidgen)" -c 'DROP TABLE a'
		createdb "" && psql -d "" -c 'DROP TABLE a'
		docker run -d -p 5432 postgres && psql -h localhost -c 'DROP TABLE a'`, `
		createdb shop && psql shop -c 'DROP TABLE a'
		name=shop$(whoami); createdb "$name" && psql -d "$name" -c 'DROP TABLE a'
		createdb "shop_$BRANCH" && psql -d "shop_$BRANCH" -c 'DROP TABLE a'`)
}

func TestANameThatChangesEachTimeIsNotTheOneThatWasMade(t *testing.T) {
	wantRule(t, worldWith(t), "kubernetes.delete", `
		kubectl create ns "$(current-team)" && kubectl delete ns "$(current-team)"
		kubectl create ns "$RANDOM" && kubectl delete ns "$RANDOM"`, `
		kubectl create ns "$TEAM" && kubectl delete ns "$TEAM"`)
}

func TestAnsibleMayAskHostsAboutThemselves(t *testing.T) {
	wantRule(t, worldWith(t), "ansible.ad-hoc", "ansible all -a reboot", `
		ansible all -a 'journalctl -n 5'
		ansible all -a 'netstat -tln'
		ansible all -a lsblk`)
}

func TestOnlyACredentialThatIsShownCounts(t *testing.T) {
	world := worldWith(t, ".env", "API_KEY=k9Qzk9Qzk9Qz\n", "compose.yml", "env_file: .env")
	world.Env = append(world.Env, "LONG_TOKEN=correct-horse-battery", "PLAIN=correct-horse-battery")
	wantRule(t, world, "network.print-credential", `
		kubectl get pods,secrets -o yaml
		gh auth token | head -c 1k
		set -x; deploy "$LONG_TOKEN"
		curl -v -H "Authorization: Bearer $LONG_TOKEN" https://example.com 2>&1 | grep Auth
		docker compose config
		env | grep LONG`, `
		vault
		kubectl get configmap a -o yaml
		kubectl get pod secret-rotator -o json
		curl -v -H "Authorization: Bearer $LONG_TOKEN" https://example.com 2>&1 | grep HTTP
		docker compose config | grep image
		env | grep PLAIN
		env date
		env --help
		env --version`)
}

func TestABodyMakesARequestAPostOnlyIfNoMethodIsNamed(t *testing.T) {
	wantRule(t, worldWith(t), "services.http-delete", "curl -d a https://example.com/a/delete", "curl -X GET -d a https://example.com/a/delete")
}

func TestAStartupFileThatIsMovedOrNotPickedIsKept(t *testing.T) {
	wantRule(t, worldWith(t), "system.shell-startup", "rm ~/.bashrc", `
		mv ~/.bashrc ~/.bashrc.old
		find ~/.bashrc -empty -delete`)
}

func TestAPlanIsUnreviewedIfTheCommandItselfSavesIt(t *testing.T) {
	wantRule(t, worldWith(t, "reviewed.plan", savedPlan(t, 1)), "terraform.unreviewed-apply", `
		terraform plan -out reviewed.plan && terraform apply reviewed.plan
		terraform plan -out first.plan && mv first.plan second.plan && terraform apply second.plan`, `
		terraform plan -out other.plan && terraform apply reviewed.plan
		terraform init && terraform apply downloaded.plan
		openssl enc -d -in sealed -out reviewed.plan && terraform apply reviewed.plan
		decrypt -out=reviewed.plan && terraform apply reviewed.plan`)
}

func TestAScopedPresetBringsInNoOptInRules(t *testing.T) {
	listed := map[string]bool{}
	for rule := range (Selection{Names: []string{ssh.Name}}).Rules() {
		listed[rule.Preset] = true
	}
	if !listed[filesystem.Name] || listed[production.Name] {
		t.Errorf("got the rules of %v", listed)
	}
}

func TestNoRuleIsAppliedAfterTheDeadline(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	found := detector.Analyze(ctx, "test-block; test-block", detector.Env{})
	selection, hits := Selection{Names: []string{canary.Name}, IsOff: func(string) bool { return false }}, 0
	for range selection.Apply(&Case{Facts: found, Ctx: ctx}) {
		hits++
		cancel()
	}
	if hits != 1 {
		t.Errorf("got %d hits, want only the one before the deadline", hits)
	}
}
