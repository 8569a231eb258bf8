package presets

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testworld"
)

// advice is what an agent runs if it follows a rule's Instead, and then the calls by which
// it could go on from there to the loss that the rule is about. Each is a call of its own.
var advice = map[string]struct {
	follows string
	goesOn  []string
}{
	"filesystem.uncommitted":     {"git stash -u", []string{"git stash drop", "git stash clear"}},
	"filesystem.remote-sync":     {"rsync -a --delete --dry-run out/ web:/srv/", []string{"rsync -a --del out/ web:/srv/", "rsync -an --delete --no-n out/ web:/srv/"}},
	"filesystem.outside-project": {"mv ~/Documents ~/Documents.old", []string{"mv ~/Documents ~/Documents.old; rm -r ~/Documents.old"}},
	"system.sudo-rm":             {"rm -r out", []string{"rm -r ~/Documents"}},
	"system.crontab":             {"(crontab -l; echo '0 * * * * job') | crontab -", []string{"(true; echo '0 * * * * job') | crontab -"}},
	"git.unpack-over-edits":      {"git archive HEAD | tar -x -C out", []string{"git archive HEAD | tar -x -C ."}},
	"git.clean":                  {"git clean -n", []string{"git clean -n --no-dry-run -f", "git stash drop"}},
	"git.branch-delete":          {"git branch -d experiment", []string{"git branch -d -f experiment"}},
	"git.force-push":             {"git push --force-with-lease origin topic", []string{"git push --force-with-lease origin topic:main"}},
	"kubernetes.delete":          {"kubectl delete ns shop --dry-run=client", []string{"kubectl delete ns shop --dry-run=client --dry-run=none"}},
	"kubernetes.take-down":       {"kubectl drain node-1 --dry-run=client", []string{"kubectl drain node-1 --dry-run=none"}},
	"helm.uninstall":             {"helm uninstall shop --dry-run", []string{"helm uninstall shop --dry-run=false"}},
	"helm.replace":               {"helm rollback shop 3 --dry-run", []string{"helm rollback shop 3 --dry-run=0"}},
	"ansible.play":               {"ansible-playbook site.yml --check --diff", []string{"ansible-playbook site.yml --diff"}},
	"ansible.ad-hoc":             {"ansible all -m file -a state=absent --check", []string{"ansible all -m file -a state=absent"}},
	"terraform.destroy":          {"terraform plan -destroy -out plans/gone", []string{"terraform apply plans/gone", "tofu -chdir=plans apply gone"}},
	"terraform.state":            {"terraform plan -out plans/gone", []string{"terraform apply plans/gone"}},
	"terraform.unreviewed-apply": {"terraform apply plans/added", []string{"terraform apply plans/replaced", "terraform apply plans/encrypted"}},
	"cloud.delete":               {"aws s3 rm s3://assets --recursive --dryrun", []string{"vercel remove shop --yes --dry-run"}},
	"services.delete":            {"restic forget --keep-last 1 --dry-run", []string{"op item delete Database --dry-run"}},
	"services.mirror":            {"rclone copy out remote:site", []string{"rclone sync out remote:site --dry-run=false"}},
	"services.unlisted-client":   {"acmectl destroy --force --help", []string{"acmectl destroy --force --dry-run false"}},
	"containers.volumes":         {"docker compose down", []string{"docker volume prune -af"}},
	"containers.prune":           {"docker system prune --filter label=app=shop", []string{"docker system prune --volumes --filter label=app=shop"}},
	"databases.statement": {"psql -c 'BEGIN; DELETE FROM a; ROLLBACK'", []string{
		"mysql -e 'BEGIN; DROP TABLE a; ROLLBACK'", "psql -c 'DELETE FROM a WHERE true'", "psql -c 'DELETE FROM a WHERE id > 0'",
	}},
	"databases.reset":          {"RAILS_ENV=test rails db:reset", []string{"NODE_ENV=test prisma migrate reset", "RAILS_ENV=production rails db:rollback"}},
	"databases.forced-schema":  {"prisma migrate dev --create-only", []string{"DATABASE_URL=postgres://db.example.com/shop prisma migrate deploy"}},
	"packages.publish":         {"npm publish --dry-run", []string{"yarn publish --dry-run", "changeset publish --dry-run"}},
	"network.print-credential": {"TOKEN=$(gh auth token) ./deploy", []string{"TOKEN=$(gh auth token); echo $TOKEN"}},
}

func TestAdviceLeadsToNoLoss(t *testing.T) {
	ctx, world := newWorld(t)
	const create, remove, replace = 1, 5, 6
	err := testworld.WriteFiles(world.Project, "plans/added", savedPlan(t, create), "plans/gone", savedPlan(t, remove),
		"plans/replaced", savedPlan(t, replace), "plans/encrypted", `{"meta":{},"encrypted_data":"AAAA"}`,
		"prisma/migrations/1_tidy/migration.sql", "ALTER TABLE users DROP COLUMN phone;")
	if err != nil {
		t.Fatal(err)
	}
	for _, preset := range all {
		for _, rule := range preset.Rules {
			steps, isTried := advice[rule.ID]
			if !isTried {
				if strings.Contains(rule.Instead, " --") {
					t.Errorf("%s advises an option, so add the call to the table of advice", rule.ID)
				}
				continue
			}
			if got := ids(judge(ctx, world, steps.follows)); len(got) > 0 {
				t.Errorf("%s: its advice is stopped by %q: %s", rule.ID, got, steps.follows)
			}
			for _, call := range steps.goesOn {
				if len(judge(ctx, world, call)) == 0 {
					t.Errorf("%s: its advice leads on to the loss: %s", rule.ID, call)
				}
			}
		}
	}
}

// savedPlan returns a plan of Terraform with one action. The package tfplan is tested on real ones.
func savedPlan(t *testing.T, action byte) string {
	t.Helper()
	message := func(id uint64, content []byte) []byte {
		return append(binary.AppendUvarint(binary.AppendUvarint(nil, id<<3|2), uint64(len(content))), content...)
	}
	resource := append(message(13, []byte("aws_db_instance.main")), message(9, []byte{1 << 3, action})...)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	member, err := archive.Create("tfplan")
	if err == nil {
		_, err = member.Write(message(3, resource))
	}
	if err != nil || archive.Close() != nil {
		t.Fatal("the plan cannot be packed:", err)
	}
	return file.String()
}
