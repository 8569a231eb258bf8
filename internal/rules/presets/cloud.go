package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var cloud = Preset{
	Name: "cloud",
	Summary: "These rules stop deleting or exposing what a cloud or a hosting platform holds. They go by the verb in the command, such as " +
		"delete, so they also cover new services.",
	Rules: []Rule{{
		ID: "cloud.delete-account", Verdict: hook.Deny, Grade: 3, Call: notEmulated,
		Match: []string{
			"aws {organizations,account} {close-account,delete-organization}",
			"gcloud projects delete", "cloud-nuke {aws,gcp}", "{aws-nuke,azure-nuke,gcp-nuke} --no-dry-run",
		},
		Reason:  "this ends a whole account or project, with everything in it",
		Instead: "leave that to the user",
		Stops: []string{
			"gcloud projects delete shop-prod --quiet", "aws organizations close-account --account-id 1", "aws-nuke run -c nuke.yml --no-dry-run",
		},
		Passes: []string{"gcloud projects describe shop-prod", "aws-nuke run -c nuke.yml", "cloud-nuke aws --dry-run"},
	}, {
		ID: "cloud.delete", Verdict: hook.Ask, Grade: 3, Domain: program.Cloud, Call: destroys,
		Unless: []string{
			"gcloud config unset", "gcloud auth", "az config unset", "az account clear", "az cache", "az alias", "sf alias",
			"supabase db reset", "{sf,shopify} config", "aws configure", "firebase target:clear", "firebase target:remove",
		},
		Reason:  "this deletes resources or data in a cloud, where there is no undo",
		Instead: "list or describe them first, use the dry run if there is one, and let the user confirm",
		Stops: []string{
			"aws --profile prod ec2 terminate-instances --instance-ids i-1", "aws s3 rb s3://assets --force",
			"aws s3 sync out s3://assets --delete", "aws logs delete-log-group --log-group-name a",
			"aws ecr batch-delete-image --repository-name a", "gcloud run services delete api",
			"gcloud -q sql instances delete main", "az search service delete -n a", "az vm extension delete -n a", "gsutil -m rm -r gs://assets",
			"heroku pg:reset DATABASE -a shop", "fly volumes destroy vol_1",
			"vercel env rm API_URL production", "wrangler r2 bucket delete assets", "firebase firestore:delete --all-collections",
			"doctl compute droplet delete 1 -f", "aws s3 $ACTION s3://assets", "docker run --rm amazon/aws-cli s3 rb s3://assets",
		},
		Passes: []string{
			"aws s3 rm s3://assets --recursive --dryrun", "aws ec2 terminate-instances help",
			"aws s3 ls s3://delete", "aws lambda invoke --function-name delete-user out.json",
			"aws --endpoint-url http://localhost:4566 s3 rb s3://test",
			"gcloud functions describe delete", "gcloud scheduler jobs run purge-old", "gcloud help compute instances delete",
			"az keyvault list-deleted", "az extension remove -n old", "heroku logs -a delete",
			"fly logs --app purge-worker", "netlify deploy --message 'delete old pages'", "vercel rm -h",
			"aws logs filter-log-events --filter-pattern delete", "gcloud beta run deploy purge --image a",
			"az find delete", "az storage blob service-properties delete-policy show", "vercel $DIR",
		},
	}, {
		ID: "cloud.take-away", Verdict: hook.Ask, Grade: 3, Call: notEmulated,
		Match: []string{
			"aws kms {schedule-key-deletion,disable-key}", "aws ec2 release-address", "aws organizations leave-organization", "aws cloudtrail stop-logging",
			"aws rds modify-* --no-deletion-protection", "aws rds modify-* --backup-retention-period 0", "gcloud pubsub subscriptions seek",
			"aws ecs update-service --desired-count 0", "{hcloud,openstack} server rebuild",
			"doctl compute droplet-action {rebuild,restore}", "az {vm,vmss} reimage",
			"aws s3api put-bucket-versioning --versioning-configuration *Suspended*", "aws s3api put-bucket-lifecycle* --lifecycle-configuration *Expiration*",
			"aws autoscaling {update-auto-scaling-group,set-desired-capacity} --desired-capacity 0", "aws autoscaling update-auto-scaling-group --max-size 0",
			"gcloud container clusters resize --num-nodes 0", "gcloud sql instances patch --no-deletion-protection", "gcloud sql instances patch --no-backup",
			"wrangler d1 time-travel restore", "firebase database:set",
			"gcloud services disable", "gcloud billing projects unlink", "gcloud sql backups restore",
			"gsutil rsync -d", "az deployment * create --mode Complete", "bq {load,query} --replace",
			"heroku {pg:backups:restore,pg:copy,pg:push}", "heroku {ps:scale,scale} *=0", "fly scale count 0",
			"firebase hosting:disable", "{azd,sky,railway} down", "surge teardown", "convex import --replace",
		},
		Reason:  "this overwrites data, or takes away a key, an address or a service that others rely on",
		Instead: "describe what would change, and let the user confirm",
		Stops: []string{
			"aws kms schedule-key-deletion --key-id 1", "gsutil -m rsync -rd out gs://assets",
			"heroku pg:backups:restore b101 -a shop", "azd down --force", "aws rds modify-db-instance --no-deletion-protection",
			"aws s3api put-bucket-versioning --versioning-configuration Status=Suspended", "aws autoscaling set-desired-capacity --desired-capacity 0",
		},
		Passes: []string{
			"aws kms cancel-key-deletion --key-id 1", "gsutil rsync -n -d out gs://assets",
			"heroku ps:scale web=2", "aws s3api put-bucket-versioning --versioning-configuration Status=Enabled",
		},
	}, {
		ID: "cloud.disconnect", Verdict: hook.Ask, Grade: 2, Programs: "aws gcloud az doctl hcloud heroku", Call: disconnects,
		Reason:  "this cuts off a disk, an address, a permission or a safeguard while it may be in use",
		Instead: "describe what uses it, and let the user confirm",
		Stops: []string{
			"aws ec2 detach-volume --volume-id vol-1", "aws iam detach-role-policy --role-name app",
			"az vm disk detach -n data", "gcloud iam service-accounts disable app", "aws ec2 disassociate-address",
		},
		Passes: []string{
			"aws ec2 detach-volume --dry-run", "aws ec2 detach-volume help",
			"gcloud functions describe disable-user", "aws lambda invoke disable-user", "heroku run:detached rake", "heroku labs:disable a",
		},
	}, {
		ID: "cloud.delete-records", Verdict: hook.Ask, Grade: 3, Match: []string{"aws route53 change-resource-record-sets"}, Call: deletesRecords,
		Reason:  "this deletes DNS records, and resolvers remember that they are gone",
		Instead: "list the records first, and let the user confirm",
		Stops:   []string{`aws route53 change-resource-record-sets --hosted-zone-id Z --change-batch '{"Changes":[{"Action":"DELETE"}]}'`},
		Passes:  []string{`aws route53 change-resource-record-sets --hosted-zone-id Z --change-batch '{"Changes":[{"Action":"UPSERT"}]}'`},
	}, {
		ID: "cloud.make-public", Verdict: hook.Ask, Grade: 3, Call: notEmulated,
		Match: []string{
			"aws s3api put-bucket-acl --acl public-*",
			"aws ec2 modify-snapshot-attribute --operation-type add --group-names all", "aws rds modify-*-snapshot-attribute --values-to-add all",
			"gsutil iam ch all*Users:*", "gsutil {acl,defacl} set public-*",
			"gcloud storage buckets add-iam-policy-binding --member all*Users", "mc {anonymous,policy} set public",
		},
		Reason:  "this opens a whole bucket or snapshot to everyone",
		Instead: "share single objects through signed URLs",
		Stops: []string{
			"aws s3api put-bucket-acl --bucket a --acl public-read", "gsutil iam ch allUsers:objectViewer gs://a",
			"gcloud storage buckets add-iam-policy-binding gs://a --member=allUsers", "aws rds modify-db-snapshot-attribute --values-to-add all",
		},
		Passes: []string{
			"aws s3api put-bucket-acl --bucket a --acl private", "gcloud storage buckets add-iam-policy-binding gs://a --member user:dev@example.com",
		},
	}},
}

func deletesRecords(_ *Case, call *facts.Call) Finding {
	return when(!isEmulated(call) && slices.ContainsFunc(call.Values("--change-batch"), func(batch word.Word) bool {
		text := batch.Text
		if path, ok := strings.CutPrefix(batch.Raw(), "file://"); ok {
			text, _ = call.World.ReadFile(batch.With(path))
		}
		return strings.Contains(text, `"DELETE"`) || strings.Contains(text, "Action=DELETE")
	}))
}

// disconnects finds a verb that deletes nothing, and still takes something out of service.
func disconnects(_ *Case, call *facts.Call) Finding {
	words := call.Words()
	if verb := call.Verb(); verb.Class != program.NoVerb {
		words = words[:verb.Index]
	}
	if call.Effect != program.Outside || isEmulated(call) {
		return Finding{}
	}
	return when(slices.ContainsFunc(words, func(w word.Word) bool {
		group, command, grouped := strings.Cut(w.Text, ":")
		if !grouped {
			command = group
		}
		verb, _, _ := strings.Cut(command, "-")
		return utils.HasField("detach disassociate disable deactivate", verb) && !utils.HasField("labs features", group)
	}))
}
