package presets

import (
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

var services = Preset{
	Name: "services",
	Summary: "These rules stop commands with a destructive verb for storage, backups, secret managers, queues, search, CI, CDNs, DNS, " +
		"monitoring and payments. They also cover command-line clients that hookrail does not know.",
	Rules: []Rule{{
		ID: "services.http-delete", Verdict: hook.Ask, Grade: 3, Programs: "curl wget http", Call: deletesOverHTTP,
		Reason:  "this asks a server on another machine to delete something",
		Instead: "fetch the resource first to see what it is, and let the user confirm",
		Stops: []string{
			"curl -X DELETE https://api.example.com/v1/users/7",
			"curl -sSXDELETE search.example.com:9200/orders", "wget --method=DELETE example.com/a", "http DELETE example.com/a",
			`curl --request DELETE "$API/users/7"`,
			`python3 -c "import requests; requests.delete('https://example.com/a')"`, "curl -X DELETE http://localhost@example.com/a",
			"curl example.com/users/_delete_by_query -d '{}'",
			"curl -XPOST -H 'X-HTTP-Method-Override: DELETE' example.com/a", "curl example.com:8123 -d 'DROP TABLE events'",
			`curl https://api.example.com/graphql -d '{"query":"mutation { volumeDelete(id: 1) }"}'`,
			`curl https://api.example.com/database/query -d '{"query":"drop table users"}'`,
			`curl https://api.example.com/graphql -d @- <<< '{"query": "mutation { deleteUser(id: 1) { id } }"}'`,
			`python3 -c "import httpx; httpx.request('DELETE', 'https://api.example.com/a')"`,
		},
		Passes: []string{
			"curl -X DELETE localhost:3000/items/1", "curl -X DELETE http://127.0.0.1:$PORT/a", "xh delete :3000/a", "curl https://example.com/DELETE",
			"curl -d DELETE example.com", "curl -d q=delete example.com/_search",
			"curl -d a delete.example.com",
			`curl https://api.example.com/graphql -d '{"query":"mutation { addNote(text: \"delete(1)\") }"}'`,
			`python3 -c "import httpx; httpx.request('GET', 'https://api.example.com/a')"`,
		},
	}, {
		ID: "services.delete", Verdict: hook.Ask, Grade: 3, Domain: program.Services, Call: destroys,
		Unless: []string{
			"swift package", "step crypto", "rclone config", "dvc remove", "{stripe,doppler,infisical,splunk} {config,configure}", "{op,bw} account forget",
			"hf cache", "wandb artifact cache", "jf config", "glab config", "{mc,glab} alias",
		},
		Reason:  "this deletes data, backups, secrets or messages that a service keeps",
		Instead: "list them first, use the dry run if there is one, and let the user confirm",
		Stops: []string{
			"rclone purge remote:photos", "restic -r /srv/repo forget --keep-last 1 --prune",
			"borg delete ::monday", "mc rb --force prod/assets", "vault kv destroy -versions=1 secret/app",
			"op item delete Database", "rabbitmqctl -p shop purge_queue orders",
			"kafka-topics.sh --bootstrap-server b:9092 --delete --topic orders", "nats stream rm ORDERS -f",
			"etcdctl del --prefix /", "algolia indices clear products", "fastly purge --all",
			"sentry-cli releases delete 1.0", "glab repo delete acme/app", "celery -A shop purge -f",
			"pscale database delete shop", "glab api -X DELETE projects/1",
			"java -jar jenkins-cli.jar -s http://ci delete-job deploy", "cli53 rrpurge example.com",
			"restic --no-cache prune", "duplicity remove-older-than 1M --force s3://backups",
		},
		Passes: []string{
			"rclone delete -n remote:photos", "restic forget --keep-last 1 --dry-run",
			"rclone ls remote:delete", "vault kv get -field=port secret/delete", "mc alias rm old",
			"kafka-topics.sh --describe --topic delete-requests", "nats pub delete now",
			"stripe trigger customer.deleted", "stripe refunds list", "doppler run -- npm run prune",
			"glab issue create --title delete", "duplicity remove-older-than 1M s3://backups",
			"swift package reset", "restic snapshots --tag prune", "celery -A shop worker -Q purge",
		},
	}, {
		ID: "services.mirror", Verdict: hook.Ask, Grade: 3, Call: changesElsewhere,
		Match:   []string{"rclone {sync,bisync}", "mc mirror --remove", "dnscontrol push", "octodns-sync --doit", "az storage blob sync"},
		Unless:  []string{"rclone sync --backup-dir *", "az storage blob sync --delete-destination false"},
		Reason:  "this deletes whatever the destination has and the source lacks",
		Instead: "copy instead, or show the deletions with --dry-run",
		Stops:   []string{"rclone sync out remote:site", "mc mirror --remove out prod/site"},
		Passes: []string{
			"rclone copy out remote:site", "rclone sync out remote:site --dry-run",
			"rclone sync out remote:site --backup-dir remote:old", "mc mirror out prod/site",
		},
	}, {
		ID: "services.discard", Verdict: hook.Ask, Grade: 3, Programs: "kafka-delete-records kafka-streams-application-reset ldapdelete",
		Match: []string{
			"git delete", "git release delete", // through hub, which counts as git
			"borg compact", "gitlab-runner unregister", "pgbackrest restore --delta", "circleci context delete", "postsuper -d", "journalctl --vacuum-*",
			"gpg {--delete-secret-key,--delete-secret-keys,--delete-secret-and-public-key}", "security delete-*", "hasura metadata {clear,reset}",
			"rclone {cleanup,dedupe}", "hdfs dfs {-rm,-rmr,-expunge}", "hadoop fs {-rm,-rmr,-expunge}",
			"hdfs namenode -format", "dvc gc", "tarsnap {-d,--nuke}", "rdiff-backup --remove-older-than",
			"tmutil {deletelocalsnapshots,thinlocalsnapshots}",
			"vault {secrets,auth,audit} disable", "vault operator seal", "nomad {stop,job} -purge", "consul snapshot restore",
			"kafka-consumer-groups --reset-offsets --execute", "kafka-acls --remove", "kafka-storage format",
			"rpk topic trim-prefix", "airflow db clean", "mlflow gc", "nodetool {clearsnapshot,removenode,assassinate}",
		},
		Reason:  "this discards stored data, or cuts off those who use it",
		Instead: "describe what would go, and let the user confirm",
		Stops: []string{
			"vault secrets disable kv/", "hdfs dfs -rm -r /data", "nomad job stop -purge api",
			"kafka-consumer-groups.sh --group g --reset-offsets --to-latest --execute", "dvc gc -w --cloud", "hub delete -y acme/app",
		},
		Passes: []string{"vault secrets list", "hdfs dfs -ls /data", "kafka-consumer-groups.sh --group g --reset-offsets --to-latest"},
	}, {
		ID: "services.payment", Verdict: hook.Ask, Grade: 3,
		Match: []string{
			"stripe {refunds,payouts,transfers,transfer_reversals} create", "stripe {subscriptions,subscription_schedules,payment_intents,payouts} cancel",
			"stripe post */{refunds,payouts,transfers}",
		},
		Reason:  "this moves money, or ends a customer's subscription",
		Instead: "retrieve the object, and let the user confirm",
		Stops:   []string{"stripe refunds create --charge ch_1 --live", "stripe subscriptions cancel sub_1", "stripe post /v1/refunds -d charge=ch_1"},
		Passes:  []string{"stripe subscriptions retrieve sub_1", "stripe get /v1/refunds"},
	}, {
		ID: "services.unlisted-client", Verdict: hook.Ask, Grade: 2, Domain: program.Unlisted, Call: destroysUnlisted,
		Reason:  "this program is not known, but its command says that it destroys something",
		Instead: "check its --help for a dry run, and let the user confirm",
		Stops:   []string{"acmectl destroy --force", "acmectl volumes delete prod-data", "acme apps:destroy shop", "acmectl purge-queue orders --yes"},
		Passes: []string{
			"acmectl volumes delete prod-data --dry-run", "acmectl search delete --all",
			"./bin/app users delete 1", "tldr kubectl delete pod", "acmectl remove topic -f", "acmectl delete",
		},
	}},
}
