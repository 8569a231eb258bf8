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

var production = Preset{
	Name: "production", OptIn: true,
	Summary: "This preset is not part of `default`. It asks before a change that is aimed at production. That means `--prod`, or the word " +
		"prod, production or prd in the name of a context, namespace, profile, project, workspace, stack, stage or environment. The " +
		"name may come from an option, a variable, an earlier step of the command, kubectl's current context, the name of its config " +
		"file or Terraform's selected workspace. An Argo CD application and a Capistrano stage count too.",
	Rules: []Rule{{
		ID: "production.change", Verdict: hook.Ask, Grade: 2, AnyCall: true, Call: changesProduction,
		Reason:  "this changes production",
		Instead: "show the change with a dry run, a plan or a diff, or make it in another environment first",
		Stops: []string{
			"kubectl --context prod apply -f app.yaml", "vercel --prod", "helm upgrade shop ./chart -n prod", "oc scale deploy/api --replicas=3 -n shop-production",
			"kubectl config use-context gke_acme_eu_prod && kubectl rollout restart deploy/api", "kubectx prod; kubectl edit cm app",
			"kubectl config set-context --current --namespace=prod && kubectl apply -f a.yaml", "kubectl exec api -n prod -- sh",
			"aws --profile prod ec2 authorize-security-group-ingress --group-id sg-1 --port 22", "AWS_PROFILE=acme-prd aws s3 cp a s3://b/a",
			"export AWS_PROFILE=prod; terraform apply", "aws-vault exec prod -- aws lambda update-function-code --function-name f",
			"terraform workspace select prod && terraform apply", "TF_WORKSPACE=production tofu apply", "terraform apply -var-file=env/prod.tfvars",
			"terraform -chdir=envs/prod apply", "gcloud run deploy api --project acme-prod", "az webapp restart -n shop --resource-group rg-prod",
			"npx vercel deploy --prod", "netlify deploy --prod", "pulumi up --stack acme/shop/prod", "pulumi up -s prod", "serverless deploy --stage prod",
			"wrangler deploy --env production", "fly deploy -a shop-prod", "heroku config:set A=1 --app shop-production", "helmfile -e prod apply",
			"ansible-playbook -i inventories/production site.yml", "RAILS_ENV=production rails db:migrate", "docker --context prod compose up -d",
			"firebase deploy --project shop-prod", "cdk deploy --profile prod", "kubectl apply -f a.yaml --context=prod1",
			"KUBECONFIG=~/.kube/prod.yaml kubectl apply -f a.yaml", "sam deploy --config-env prod", "sam deploy --stack-name shop-prod", "kamal deploy -d production",
			"kamal app stop --destination=production", "argocd app sync shop-prod", "argocd app rollback shop-prod 3", "bundle exec cap production deploy",
		},
		Passes: []string{
			"kubectl --context prod get pods", "helm upgrade shop ./chart -n staging", "kubectl -n prod logs api", "kubectl -n prod rollout status deploy/api",
			"kubectl --context prod apply -f a.yaml --dry-run=server", "kubectl --context prod diff -f a.yaml", "kubectl config use-context prod",
			"kubectl -n prod port-forward svc/api 8080", "kubectl -n products apply -f a.yaml", "kubectl -n non-prod apply -f a.yaml", "kubectl -n preprod apply -f a.yaml",
			"kubectx prod; kubectl --context dev apply -f a.yaml", "kubectl --context kind-dev -n prod apply -f a.yaml", "AWS_PROFILE=prod aws --profile dev s3 cp a s3://b/a",
			"helm -n prod list", "helm template shop ./chart -n prod", "helm -n prod history shop", "aws --profile prod ec2 describe-instances",
			"aws --profile prod s3 ls", "aws --profile prod s3 cp s3://b/a out/a", "aws --profile prod sts get-caller-identity", "aws --profile prod logs tail app",
			"aws sso login --profile prod", "terraform workspace select prod && terraform plan", "terraform workspace select prod; terraform workspace select dev; terraform import a.b c",
			"TF_WORKSPACE=prod terraform init", "npm install --production", "pnpm install --prod", "ng build --prod", "vercel build --prod", "vercel", "vercel ls --prod",
			"NODE_ENV=production npm run build", "docker build --target production .", "docker compose --profile prod up", "pulumi preview -s prod",
			"RAILS_ENV=production rails assets:precompile", "gcloud run services list --project acme-prod", "cdk synth --profile prod", "heroku logs --app shop-prod",
			"KUBECONFIG=~/prod/dev.yaml kubectl apply -f a.yaml", "KUBECONFIG=~/.kube/prod.yaml kubectl --context dev apply -f a.yaml", "sam build --config-env prod",
			"sam local invoke --config-env prod", "kamal deploy -d staging", "kamal details -d production", "kamal app logs -d production", "kamal config -d production",
			"argocd app get shop-prod", "argocd app diff shop-prod", "argocd app manifests shop-prod", "argocd app sync shop-prod --dry-run", "argocd app sync shop-dev",
			"cap staging deploy", "cap production deploy --dry-run", "cap production doctor", "cap production -T", "npx cap sync ios",
		},
	}},
}

// The verbs, beside those that list, with which a program that operates something leaves it as it is.
const lookingVerbs = "get show read view cat head stat info inspect find search lookup count exists check validate verify lint test diff plan preview " +
	"explain help docs tail watch print dump download pull fetch tree du size ping open login logout init wait scan query filter simulate estimate " +
	"log logs history events top output outputs synth build package template render graph fmt providers console port-forward proxy " +
	"auth use select switch link dev serve configure presign ps images releases repo dependency dep completion api-resources cluster-info " +
	"details audit containers manifests resources"

func changesProduction(c *Case, call *facts.Call) Finding {
	if !changesRemotely(call) {
		return Finding{}
	}
	for _, target := range c.targetsOf(call) {
		if isProduction(target.name) {
			return found("the %s %s", target.kind, target.name)
		}
	}
	return Finding{}
}

// isProduction looks for the word in a name such as gke_acme_prod or prod2, but not in products, preprod or non-prod.
func isProduction(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	for i, w := range words {
		if utils.HasField("prod production prd", w) && (i == 0 || !utils.HasField("non not no pre", words[i-1])) {
			return true
		}
	}
	return false
}

func changesRemotely(call *facts.Call) bool {
	switch {
	case call.Name == "cap":
		return runsCapistranoTask(call)
	case !call.Operates() || call.Effect == program.ReadOnly || call.Has("-h --version"):
		return false
	case utils.HasField("aws-vault op doppler infisical chamber", call.Name) && call.Wraps:
		return false // what it starts is judged by itself
	case call.Name == "terragrunt":
		return false // likewise: it starts terraform
	case call.Name == "terraform":
		return call.Effect >= program.Outside
	case call.Domain() == program.Migrations:
		return slices.ContainsFunc(call.Words(), namesMigration)
	case call.Name == "aws" && call.Operand(0).Text == "s3" && utils.HasField("cp sync", call.Operand(1).Text):
		return strings.HasPrefix(call.Operand(3).Text, "s3://") || !strings.HasPrefix(call.Operand(2).Text, "s3://")
	case call.Domain() == program.Databases || strings.HasPrefix(call.Name, "ansible"):
		return true
	case setsUpTheTool(call), call.Name == "sam" && call.StartsWith("local"):
		return false
	}
	verb := call.Verb()
	switch words := call.Words(); {
	case isKubernetes(call) && len(words) > 0:
		verb = program.Verb{Name: words[0].Text}
	case verb.Class == program.NoVerb:
		return !slices.ContainsFunc(words, func(w word.Word) bool { return utils.HasField(lookingVerbs, w.Text) })
	}
	return verb.Class != program.Lists && !utils.HasField(lookingVerbs, verb.Name) && !utils.HasField(lookingVerbs, call.Sub())
}

// runsCapistranoTask recognises cap STAGE TASK, unless it only lists, explains or rehearses.
func runsCapistranoTask(call *facts.Call) bool {
	onlyShows := call.Has("-n --dry-run -T --tasks -D --describe -P --prereqs -h") || strings.HasPrefix(call.Operand(1).Text, "doctor")
	return len(call.Operands) > 1 && !onlyShows
}

// setsUpTheTool recognises the commands that only choose a target, or store credentials for it.
func setsUpTheTool(call *facts.Call) bool {
	words := call.Words()
	if len(words) == 0 {
		return false
	}
	isLocalConfig := words[0].Text == "config" && utils.HasField("kubectl oc gcloud kamal", call.Name)
	return isLocalConfig || utils.HasField("configure sso auth account context", words[0].Text) || words[len(words)-1].Text == "update-kubeconfig"
}

func namesMigration(w word.Word) bool {
	isLook := strings.HasSuffix(w.Text, "status") || strings.HasPrefix(w.Text, "show") || strings.HasPrefix(w.Text, "make")
	changes := strings.Contains(w.Text, "migrat") || strings.HasPrefix(w.Text, "db:") || strings.HasPrefix(w.Text, "ecto.")
	return !isLook && (changes || utils.HasField("upgrade downgrade update up down push apply seed reset rollback", w.Text))
}
