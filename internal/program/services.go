package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const serviceOptions = commonOptions + " -q -y"

// secretRunners are the subcommands with which a secret manager starts a program.
var secretRunners = []Spec{
	{Names: "run", Options: "--command=code --env-file=load --env= --path= --projectId= --project-id= -p= -c= -e=", Operands: command, Prints: Nothing},
}

// serviceTools are the clients of everything else that keeps data elsewhere.
var serviceTools = []Spec{
	// Storage and backups.
	{
		Names:   "rclone",
		Options: serviceOptions + " -n|--dry-run -v -P|--progress --include= --exclude= --min-age= --max-age= --backup-dir= --transfers=",
		Domain:  Services, DryRun: "-n", Refine: byVerb,
	},
	{
		Names:   "restic rustic borg borgmatic s3cmd s4cmd",
		Options: serviceOptions + " -n|--dry-run -v -r|--repo|--repository= --password-file=load --recursive", Domain: Services, Refine: byVerb,
	},
	{Names: "duplicity", Options: serviceOptions, Domain: Services, Refine: refineDuplicity},
	{
		Names: "mc|mcli s5cmd b2 azcopy ossutil coscli obsutil swift uplink dbxcli gdrive lakectl juicefs ceph rbd rados radosgw-admin gluster garage " +
			"kopia duplicacy duplicati-cli tarsnap bup rdiff-backup autorestic resticprofile pgbackrest barman wal-g pbm clickhouse-backup litestream " +
			"proxmox-backup-client proxmox-backup-manager tmutil snapper timeshift",
		Options: serviceOptions + " -r --recursive --delete-destination=", Domain: Services, Refine: byVerb,
	},
	{Names: "lftp", Options: "-e|-c= -f=load -u|--user= -p|--port=", Domain: Services, Effect: Outside, Refine: refineLftp},
	{Names: "hdfs hadoop", Options: "-rm -rmr -expunge -format -r|-R -f -skipTrash", Style: SingleDash, Domain: Services, Effect: Outside},

	// Secrets and identity.
	{
		Names:   "vault|bao consul nomad boundary waypoint",
		Options: serviceOptions + " -address= -namespace= -mount= -format= -field= -token= -purge",
		Style:   SingleDash, Domain: Services, Refine: byVerb,
	},
	{Names: "op doppler infisical bws", Options: serviceOptions + " --vault=", Domain: Services, Refine: byVerb, Subs: secretRunners},
	{
		Names: "chamber aws-vault", Options: serviceOptions, Domain: Services, Refine: byVerb,
		Subs: []Spec{{Names: "exec", Prints: Nothing, Refine: runsAfterDashes}},
	},
	{
		Names: "bw lpass sops pass gopass keepassxc-cli akeyless conjur berglas credstash keeper hcp vlt esc " +
			"auth0 okta kcadm|kcadm.sh ory clerk tctl certbot step acme.sh tailscale headscale ipa",
		Options: serviceOptions + " -r -f", Domain: Services, Refine: byVerb,
	},

	// Queues, workflows and search.
	{
		Names: "kafka-topics|kafka-topics.sh kafka-consumer-groups|kafka-consumer-groups.sh kafka-acls|kafka-acls.sh kafka-configs|kafka-configs.sh " +
			"kafka-delete-records|kafka-delete-records.sh kafka-storage|kafka-storage.sh kafka-streams-application-reset|kafka-streams-application-reset.sh",
		Options: "--bootstrap-server= --zookeeper= --topic= --group= --command-config=load --config= --entity-name=",
		Domain:  Services, Refine: byVerb,
	},
	{
		Names: "rabbitmqctl rabbitmqadmin rabbitmq-queues rabbitmq-streams rpk kaf kcl kafkactl " +
			"confluent nats nsc pulsar-admin pulsarctl activemq artemis mqadmin emqx " +
			"celery rq dramatiq asynq temporal cadence airflow prefect dagster astro flink mlflow wandb hf|huggingface-cli kaggle dvc zkcli|zkcli.sh etcdctl " +
			"algolia meilisearch typesense curator curator_cli escli opensearch-cli ecctl solr " +
			"vespa pinecone|pc weaviate-cli qdrant chroma milvus_cli elasticdump",
		Options: serviceOptions + " -A= --endpoints=", Domain: Services, Refine: byVerb,
	},

	// Forges and CI, CDNs and DNS, monitoring, payments, messaging, content and flags.
	{
		Names: "glab tea bb jira circleci travis buildkite-agent bk drone woodpecker-cli " +
			"jenkins-cli jf|jfrog sem codefresh harness spin octopus spacectl tfctl " +
			"fastly flarectl cloudflared cfcli cli4 akamai bunny cli53 dnscontrol dnsimple ns1 pdnsutil lexicon gandi namecheap ngrok " +
			"sentry-cli sentry datadog-ci dog dogshell pup newrelic grafana-cli grafanactl grr gcx amtool " +
			"mimirtool cortextool logcli pd opsgenie checkly splunk axiom honeycomb posthog-cli " +
			"stripe paddle square braintree chargebee paypal razorpay lemonsqueezy twilio sendgrid mailgun resend postmark vonage slack " +
			"contentful sanity datocms storyblok hygraph directus ghost cld ldcli flagsmith unleash apollo rover knife salt-key puppetserver",
		Options: serviceOptions + " -R|--repo=", Domain: Services, Refine: byVerb,
	},

	// Hosted databases, and the administration of others.
	{
		Names: "pscale neonctl|neon turso xata upstash avn ccloud ticloud tiup fauna astra atlascli " +
			"mongocli couchbase-cli cbbackupmgr cbt influx influxdb3 nodetool " +
			"neo4j-admin aura-cli tb tiger cb rladmin asadm patronictl vtctldclient yb-admin pgroll",
		Options: serviceOptions + " -execute=", Domain: Services, Refine: byVerb,
	},

	{Names: "salt salt-ssh", Options: "-t|--timeout= -b|--batch= --out|--output=", Style: Remote, Effect: Outside, Refine: func(e *Effects) {
		if utils.HasField("cmd.run cmd.shell cmd.run_all", e.Operand(1).Text) {
			e.RunCode(e.Operand(2))
		}
	}},
	{Names: "java", Refine: runsClientJar},

	// Registries of images and artifacts.
	{
		Names:   "crane gcrane skopeo regctl oras hub-tool cloudsmith package_cloud aptly reprepro",
		Options: serviceOptions, Domain: Registries, Refine: byVerb,
	},
}

// runsClientJar follows the clients that are shipped as a jar.
func runsClientJar(e *Effects) {
	at := slices.IndexFunc(e.Args, func(arg word.Word) bool { return arg.Text == "-jar" }) + 1
	if at == 0 || at == len(e.Args) {
		return
	}
	if name := strings.TrimSuffix(e.Args[at].Base().Text, ".jar"); utils.HasField("jenkins-cli liquibase", name) {
		e.RunArgv(append([]word.Word{word.Plain(name)}, e.Args[at+1:]...))
	}
}

// refineLftp finds the commands in a script that delete a tree on the server.
func refineLftp(e *Effects) {
	script, _ := e.Stdin()
	script = word.Join(append(e.Values("-e"), script), "\n")
	for line := range strings.FieldsFuncSeq(script.Text, func(r rune) bool { return strings.ContainsRune(";&\n", r) }) {
		var words []word.Word
		for text := range strings.FieldsSeq(line) {
			words = append(words, word.Plain(text))
		}
		if len(words) == 0 {
			continue
		}
		command := parseWith(nil, words[0].Text, words)
		mirrorsUp := command.Name == "mirror" && command.Has("-R --reverse") && !command.Has("--dry-run --just-print")
		if mirrorsUp && command.Has("-e --delete") || command.Name == "rm" && command.Has("-r") {
			e.Raise(Irreversible)
		}
	}
}

// refineDuplicity knows that its removals only list the files, unless they are forced.
func refineDuplicity(e *Effects) {
	if byVerb(e); e.Effect == Irreversible && !e.Has("--force") {
		e.Effect = Outside
	}
}

// packageManagers install software for the whole machine.
var packageManagers = []Spec{
	{
		Names: "apt|apt-get|aptitude|nala",
		Options: "-y|--yes|--assume-yes -q|--quiet -f|--fix-broken -s|--simulate|--dry-run|--just-print|--no-act|--recon " +
			"--assume-no --purge --auto-remove|--autoremove --no-install-recommends -o|--option= -t= -c=load",
		DryRun: "-s --assume-no",
	},
	{
		Names: "dpkg", Proof: Proof{Check: checkDpkg},
		Options: "-r|--remove -P|--purge -i|--install -l|--list -L|--listfiles -S|--search -s|--status --print-architecture --no-act|--dry-run|--simulate",
		DryRun:  "--no-act", Refine: refineDpkg,
	},
	{
		Names:   "dnf|yum|microdnf|tdnf",
		Options: "-y|--assumeyes -q|--quiet --assumeno --enablerepo= --disablerepo= --setopt= -x|--exclude=", DryRun: "--assumeno",
	},
	{Names: "rpm", Options: "-e|--erase -q|--query --test --nodeps --qf|--queryformat= -E|--eval=", DryRun: "--test"},
	{Names: "zypper", Options: "-n|--non-interactive -q|--quiet -y|--no-confirm -D|--dry-run", DryRun: "-D"},
	{Names: "pacman|yay|paru", Options: "-R|--remove -S|--sync -Q|--query -p|--print --noconfirm", DryRun: "-p"},
	{Names: "apk", Options: "-s|--simulate -q|--quiet --no-cache --purge -t|--virtual=", DryRun: "-s"},
	{Names: "emerge", Options: "-C|--unmerge -c|--depclean -p|--pretend", DryRun: "-p"},
	{
		Names: "brew", Options: installerOptions, DryRun: "-n --noop",
		Subs: []Spec{{Names: "list|ls", Options: "--versions --formula --cask -1", Effect: ReadOnly, Proof: Proof{Check: ownOptionsOnly}}},
	},
	{Names: "port snap flatpak pkg opkg xbps-remove nix-env choco winget scoop mas", Options: installerOptions, DryRun: "-n --noop"},
}

const installerOptions = "-n|--dry-run --noop -y -f|--force -q|--quiet -v|--verbose --user --system"
