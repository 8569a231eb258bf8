package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// dryRun gives some commands of some programs the options with which they change nothing.
// It serves where [Spec.DryRun] cannot: for a grammar that many programs share, or that lists no subcommands.
//
// A program may ignore an option that it lacks, as cdk and Yarn 1 do, so one is listed only where it exists.
type dryRun struct {
	programs string
	options  string
	commands []string // each is the leading words of a command line; none stands for every command
	unless   string   // the options that make it act all the same
}

var dryRuns = [...]dryRun{
	// Package registries.
	{programs: "npm", options: "--dry-run", commands: []string{"publish", "unpublish"}}, // before 11.1, deprecate ignores it
	{programs: "pnpm", options: "--dry-run", commands: []string{"publish", "recursive publish", "m publish", "multi publish"}},
	{programs: "conda", options: "--dry-run -d", commands: []string{"env remove", "remove"}},
	{programs: "bun deno jsr poetry uv", options: "--dry-run", commands: []string{"publish"}},
	{programs: "yarn", options: "--dry-run -n", commands: []string{"npm publish", "workspace * npm publish", "workspaces foreach"}},
	{programs: "cargo", options: "--dry-run -n", commands: []string{"publish", "+* publish"}},
	{programs: "dart flutter", options: "--dry-run -n", commands: []string{"pub publish"}},
	{programs: "mix rebar3", options: "--dry-run", commands: []string{"hex.publish", "hex publish"}},
	{programs: "conan", options: "--dry-run", commands: []string{"upload", "remove"}},
	{programs: "semantic-release release-it", options: "--dry-run -d"},
	{programs: "np", options: "--preview"},
	{programs: "goreleaser", options: "--snapshot --skip-publish"},
	{programs: "skopeo", options: "--dry-run", commands: []string{"sync"}},
	{programs: "aptly", options: "-dry-run --dry-run", commands: []string{"repo remove", "db cleanup"}},

	// Clouds and platforms.
	{programs: "aws", options: "--generate-cli-skeleton"},
	{programs: "aws", options: "--dry-run", commands: []string{"ec2", "kms revoke-grant", "kms retire-grant"}},
	{programs: "aws", options: "--dryrun", commands: []string{"s3 rm", "s3 sync", "s3 cp", "s3 mv"}},
	{programs: "gcloud", options: "--dry-run", commands: []string{"storage rsync", "* storage rsync", "artifacts repositories set-cleanup-policies"}},
	{programs: "gsutil", options: "-n", commands: []string{"rsync"}},
	{programs: "az", options: "--dryrun", commands: []string{"storage * *-batch", "webapp up"}},
	{programs: "az", options: "--what-if -w", commands: []string{"deployment"}},
	{programs: "azd", options: "--preview", commands: []string{"provision"}},
	{programs: "bq", options: "--dry_run", commands: []string{"query"}},
	{programs: "oci", options: "--dry-run", commands: []string{"os object bulk-*", "os object sync", "os bucket delete"}},
	{programs: "aliyun", options: "--dryrun"},
	{programs: "openstack", options: "--dry-run", commands: []string{"project cleanup", "project purge"}},
	{programs: "wrangler", options: "--dry-run", commands: []string{"delete", "deploy"}},
	{programs: "firebase convex", options: "--dry-run", commands: []string{"deploy"}},
	{programs: "supabase", options: "--dry-run", commands: []string{"db push", "db dump"}},
	{programs: "sf", options: "--dry-run --check-only", commands: []string{"project delete source", "project deploy"}},
	{programs: "ecspresso atmos terramate", options: "--dry-run"},
	{programs: "terraform", options: "-dry-run", commands: []string{"state rm", "state mv"}},
	{programs: "pulumi", options: "--preview-only", commands: []string{"destroy", "down", "dn", "refresh", "import"}},

	// Clusters.
	{programs: "argocd", options: "--dry-run", commands: []string{"app sync"}},
	{programs: "argo timoni tk", options: "--dry-run", commands: []string{"delete", "apply", "prune", "submit", "bundle"}},
	{programs: "flux istioctl", options: "--dry-run", commands: []string{"uninstall", "install"}},
	{programs: "kubeadm", options: "--dry-run"},
	{programs: "kapp", options: "--diff-run"},
	{programs: "werf", options: "--dry-run", commands: []string{"cleanup", "purge", "host"}},

	// Storage, backups and queues.
	{programs: "rustic borgmatic", options: "--dry-run -n"},
	{programs: "s3cmd", options: "--dry-run -n", commands: []string{"del", "rm", "sync", "put", "get", "cp", "mv"}}, // s4cmd deletes in spite of it
	{programs: "restic", options: "--dry-run -n", commands: []string{"forget", "prune", "backup", "rewrite", "restore", "repair"}},
	{programs: "borg", options: "--dry-run -n", commands: []string{"create", "delete", "prune", "recreate", "extract"}},
	{programs: "duplicity duplicati-cli resticprofile s5cmd ossutil curator curator_cli rabbitmqctl rabbitmq-queues", options: "--dry-run"},
	{programs: "mc", options: "--dry-run --fake", commands: []string{"rm", "mirror"}},
	{programs: "b2 azcopy", options: "--dry-run --dryRun", commands: []string{"rm", "remove", "sync", "copy"}},
	{programs: "duplicacy autorestic proxmox-backup-client pgbackrest", options: "--dry-run -dry-run", commands: []string{"prune", "forget", "expire"}},
	{programs: "pbm", options: "--dry-run", commands: []string{"delete-*", "cleanup"}},
	{programs: "kopia", options: "--dry-run", commands: []string{"policy", "blob delete"}},
	{programs: "juicefs dvc", options: "--dry", commands: []string{"sync", "gc"}},
	{programs: "jf", options: "--dry-run", commands: []string{"rt"}},
	{programs: "hf", options: "--dry-run", commands: []string{"cache", "download"}},
	{programs: "airflow", options: "--dry-run", commands: []string{"db clean"}},
	{programs: "kafka-consumer-groups kafka-streams-application-reset", options: "--dry-run", unless: "--execute --delete --delete-offsets"},
	{programs: "vault", options: "-output-curl-string -output-policy"},

	// Databases.
	{programs: "pg_resetwal", options: "--dry-run"},
	{programs: "mongorestore", options: "--dryRun"},
	{programs: "artisan", options: "--pretend", commands: []string{"migrate", "migrate:rollback", "migrate:reset", "model:prune"}},
	{programs: "console symfony", options: "--dump-sql", commands: []string{"d*:s*:*", "console d*:s*:*"}, unless: "--force -f"},
	{programs: "console symfony", options: "--dry-run", commands: []string{"d*:m*:*", "console d*:m*:*"}},
	{programs: "manage.py django-admin", options: "--plan --check", commands: []string{"migrate"}},
	{programs: "alembic flask", options: "--sql", commands: []string{"upgrade", "downgrade", "db upgrade", "db downgrade"}},
	{programs: "rails doctrine-migrations phinx node-pg-migrate skeema psqldef mysqldef mssqldef ridgepole", options: "--dry-run"},
	{programs: "db-migrate", options: "--dry-run", commands: []string{"up*", "down*", "reset*", "sync*"}},
	{programs: "atlas", options: "--dry-run", commands: []string{"schema", "migrate"}},
	{programs: "sqlx hasura cake", options: "--dry-run", commands: []string{"migrat*", "metadata apply"}},
	{programs: "ace", options: "--dry-run", commands: []string{"migration:run", "migration:rollback", "migration:reset", "migration:refresh"}},
	{programs: "dotnet dotnet-ef", options: "--dry-run", commands: []string{"ef database drop", "database drop"}},
	{programs: "mikro-orm", options: "--dump", commands: []string{"schema:*"}, unless: "--run -r"},
	{programs: "sql-migrate", options: "-dryrun"},
	{programs: "flyway", options: "-dryRunOutput", commands: []string{"migrate", "undo"}},
	{programs: "sqitch", options: "--log-only"},
	{programs: "piccolo", options: "--preview"},
	{programs: "drush", options: "--simulate"},
	{programs: "wp", options: "--dry-run", commands: []string{"search-replace"}},
}

// DryRun reports whether the call only shows what it would do, or its help.
func (inv *Invocation) DryRun() bool {
	if inv.lacksConfirmation() {
		return true
	}
	if len(inv.Options)+len(inv.Globals) == 0 || inv.Name == "git" && inv.Sub() == "apply" && inv.Has("--apply") {
		return false
	}
	for _, spec := range inv.Specs {
		if spec.Style&OwnOptions != 0 && isOn(slices.Concat(inv.Globals, inv.Options), spec.DryRun) || isOn(inv.Options, spec.DryRun) {
			return true
		}
	}
	for i := range dryRuns {
		if d := &dryRuns[i]; utils.HasField(d.programs, inv.Name) && inv.IsOn(d.options) && !inv.Has(d.unless) {
			if len(d.commands) == 0 || slices.ContainsFunc(d.commands, inv.StartsWith) {
				return true
			}
		}
	}
	return false
}

// lacksConfirmation recognises the commands that only show what they would do, until an option tells them to do it.
func (inv *Invocation) lacksConfirmation() bool {
	var confirmation string
	switch {
	case inv.Name == "kops" && inv.StartsWith("delete cluster"):
		confirmation = "--yes -y"
	case inv.Name == "console" && (inv.StartsWith("d*:d*:d*") || inv.StartsWith("d*:s*:d*")): // doctrine:database:drop and schema:drop
		confirmation = "--force -f"
	default:
		return false
	}
	return !inv.Has(confirmation) && word.Join(inv.Args, " ").Known()
}

// DryRunIn is DryRun, but also counts a variable that stands for the option. The command line overrides it.
func (inv *Invocation) DryRunIn(world Surroundings) bool {
	for name := range strings.FieldsSeq(dryRunVariables(inv.Name)) {
		if value, _ := world.Getenv(name); value.Text == "true" {
			return Parse(slices.Insert(slices.Clone(inv.Args), 1, word.Plain("--dry-run"))).DryRun()
		}
	}
	return inv.DryRun()
}

func dryRunVariables(program string) string {
	switch program {
	case "npm", "pnpm":
		return "npm_config_dry_run NPM_CONFIG_DRY_RUN"
	case "rclone":
		return "RCLONE_DRY_RUN"
	}
	return ""
}

// IsOn is [Invocation.Has] for a switch that makes a call harmless, and so must be on beyond doubt.
// It is off after a value such as false, attached or not, and after a later --no-NAME.
func (inv *Invocation) IsOn(names string) bool { return isOn(inv.Options, names) }

func isOn(options []Option, names string) bool {
	var latest []Option // the last use of each switch
	for _, option := range options {
		if len(latest) > 0 {
			latest = slices.DeleteFunc(latest, func(earlier Option) bool { return earlier.Is(option.Spelled) || option.negates(earlier) })
		}
		if names != "" && option.Is(names) {
			latest = append(latest, option)
		}
	}
	return slices.ContainsFunc(latest, func(o Option) bool { return !o.isSwitchedOff() })
}

// negates reports whether the option is --no-NAME for another. NAME may be abbreviated, as git allows.
func (o Option) negates(other Option) bool {
	name, isNegation := strings.CutPrefix(o.Spelled, "--no-")
	if !isNegation || name == "" {
		return false
	}
	for spelling := range other.Spellings() {
		if strings.HasPrefix(strings.TrimLeft(spelling, "-"), name) {
			return true
		}
	}
	return false
}

func (o Option) isSwitchedOff() bool {
	if !o.HasValue {
		return o.beforeFalse
	}
	return !o.Value.Known() || !o.NeedsValue() && utils.HasField("false f 0 no off none", strings.ToLower(o.Value.Text))
}
