package presets

import (
	"os"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

var terraform = Preset{
	Name: "terraform",
	Summary: "These rules stop destroying infrastructure or its recorded state, and applying changes that nobody has seen. They cover " +
		"Terraform, OpenTofu, Terragrunt, Pulumi, CDK and similar tools.",
	Rules: []Rule{{
		ID: "terraform.destroy", Verdict: hook.Ask, Grade: 3,
		Match:   []string{"terraform destroy", "terraform apply -destroy", "pulumi {destroy,down,dn}"},
		Reason:  "this destroys the managed infrastructure with its data",
		Instead: "show what would go with terraform plan -destroy or pulumi destroy --preview-only",
		Stops: []string{
			"terraform -chdir=infra destroy -auto-approve", "tofu apply --destroy",
			"terragrunt run-all destroy", "terragrunt run --all -- destroy", "pulumi down -s prod -y",
		},
		Passes: []string{"terraform plan -destroy -out destroy", "terraform destroy -help", "pulumi destroy --preview-only", "terragrunt run-all plan"},
	}, {
		ID: "terraform.destroy-plan", Verdict: hook.Ask, Grade: 3, Match: []string{"terraform apply", "pulumi {up,update}"}, Call: appliesDestroyPlan,
		Reason:  "this saved plan deletes or replaces resources, with their data",
		Instead: "show the plan to the user, and let them confirm",
		Stops:   []string{"terraform apply destroy.tfplan"},
		Passes:  []string{"terraform show destroy.tfplan"},
	}, {
		ID: "terraform.state", Verdict: hook.Ask, Grade: 3,
		Match: []string{
			"terraform state rm", "terraform state push", "terraform workspace delete",
			"terraform force-unlock", "terraform taint", "terragrunt backend delete",
		},
		Reason:  "this drops or falsifies the record of what exists, or breaks its lock",
		Instead: "use a removed block, which shows in the plan",
		Stops:   []string{"terraform state rm aws_db_instance.main", "tofu workspace delete -force prod", "terraform force-unlock -force 42"},
		Passes:  []string{"terraform state rm -dry-run module.db", "terraform state list", "terraform workspace select delete"},
	}, {
		ID: "terraform.state-file", Verdict: hook.Ask, Grade: 3, Access: deletesState,
		Reason:  "this deletes the only record of what Terraform manages",
		Instead: "move it aside, so that it can be put back",
		Stops:   []string{"rm -f terraform.tfstate", "rm infra/terraform.tfstate*"},
		Passes:  []string{"mv terraform.tfstate old.tfstate", "rm -f .terraform/terraform.tfstate", "rm -f terraform.tfstate.backup"},
	}, {
		ID: "terraform.unreviewed-apply", Verdict: hook.Ask, Grade: 2, Call: appliesUnseen,
		Match:   []string{"terraform apply", "pulumi {up,update}", "cdktf {deploy,apply} --auto-approve"},
		Reason:  "this applies changes that nobody has seen, which may replace or destroy resources",
		Instead: "save a plan with terraform plan -out, show it to the user, and apply that file",
		Stops: []string{
			"terraform apply -auto-approve", "yes yes | tofu apply -var-file prod.tfvars",
			"terraform plan -out p && terraform apply p", "pulumi up --yes", "terragrunt apply -auto-approve",
		},
		Passes: []string{"terraform apply reviewed.tfplan", "terraform apply -refresh-only", "pulumi preview"},
	}, {
		ID: "terraform.remove-stack", Verdict: hook.Ask, Grade: 3, Domain: program.Provisioning, Call: destroysByVerb,
		Reason:  "this removes a stack, its resources or its state",
		Instead: "show what it holds, and let the user remove it",
		Unless:  []string{"pulumi config rm", "cdk context"},
		Stops: []string{
			"cdk destroy --all --force", "pulumi stack rm prod", "pulumi state delete urn", "sam delete --no-prompts", "npx serverless remove --stage prod",
		},
		Passes: []string{"cdk diff", "pulumi stack ls", "pulumi plugin rm resource aws", "sam build"},
	}},
}

func appliesUnseen(c *Case, call *facts.Call) Finding {
	if call.Name != "terraform" {
		return when(!call.Has("--plan"))
	}
	_, err := os.Lstat(word.Under(call.Dir, call.Operand(0)).Text)
	mayBeRenamed := err != nil
	plannedHere := slices.ContainsFunc(c.Calls[:call.Number-1], func(earlier *facts.Call) bool {
		plan, saves := earlier.Value("-out")
		plansChanges := earlier.Name == "terraform" && !earlier.IsOn("-refresh-only")
		return plansChanges && saves && (plan.Base().Text == call.Operand(0).Base().Text || mayBeRenamed)
	})
	return when(!call.IsOn("-refresh-only") && (len(call.Operands) == 0 || call.Has("-auto-approve") || plannedHere))
}

func deletesState(c *Case, access *facts.Access) Finding {
	if access.Role != program.Delete || access.MovedTo.Text != "" || access.InScript() {
		return Finding{}
	}
	path := strings.TrimSuffix(access.Path.Text, "*")
	return when(strings.HasSuffix(path, "/terraform.tfstate") && !strings.Contains(path, "/.terraform/") && !c.Places.IsScratch(path))
}
