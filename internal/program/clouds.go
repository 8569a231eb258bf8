package program

import (
	"slices"
	"strings"
)

const cloudOptions = commonOptions + " -a= -p= -o= -g= -y --local --db-url="

// cloudTools are the clients of clouds and hosting platforms.
var cloudTools = []Spec{
	{
		Names: "aws", Domain: Cloud, Style: GroupFirst | Remote, Refine: refineAws,
		Options: commonOptions + " --bucket= --key= --no-cli-pager --cli-auto-prompt --no-cli-auto-prompt --cli-binary-format= --no-paginate " +
			"--no-verify-ssl --no-sign-request --recursive --delete --dryrun --dry-run --color= --ca-bundle=load " +
			"--cli-read-timeout= --cli-connect-timeout= --exclude= --include= --acl= --desired-count= --command=code --parameters= --change-batch=",
	},
	{
		Names:   "gcloud",
		Options: cloudOptions + " --member= -q --recursive -r --command=code --configuration= --impersonate-service-account= --verbosity=",
		Domain:  Cloud, Style: GroupFirst | Remote, Refine: byVerb,
	},
	{
		Names: "az", Options: cloudOptions + " -n= --only-show-errors --scripts=code --mode= --delete-destination=",
		Domain: Cloud, Style: GroupFirst | Remote, Refine: byVerb,
	},
	{Names: "oci aliyun tccli yc scw", Options: cloudOptions, Domain: Cloud, Style: GroupFirst, Refine: byVerb},
	{Names: "doctl", Options: cloudOptions + " -t= --access-token= --ssh-command=code", Domain: Cloud, Style: Remote, Refine: byVerb},
	{Names: "gsutil", Options: "-m -q -D -h= -o= -u= -i= -r|-R -d -n -f -x=", Domain: Cloud, Refine: byVerb},
	{
		Names:   "bq",
		Options: cloudOptions + " --project_id= --location= --dataset_id= --use_legacy_sql=? --nouse_legacy_sql --dry_run -f -r -t -d",
		Domain:  Cloud, Refine: byVerb,
	},
	{Names: "heroku", Options: cloudOptions + " -r|--remote= --confirm=", Domain: Cloud, Refine: byVerb, Subs: []Spec{
		{
			Names:   "run run:detached ps:exec",
			Options: "-s|--size= -e|--env= --type= -x|--exit-code --no-tty", Style: Remote, Effect: Outside, Refine: runsOperands,
		},
	}},
	{Names: "fly|flyctl", Options: cloudOptions + " -t|--target=", Domain: Cloud, Refine: byVerb, Subs: []Spec{
		{Names: "ssh console", Options: "-C|--command=code", Style: Remote, Effect: Outside},
	}},
	{Names: "railway", Options: cloudOptions + " -s|--service= -e=", Domain: Cloud, Refine: byVerb, Subs: []Spec{
		{Names: "run|local", Operands: command, Prints: Nothing},
		{Names: "ssh", Operands: commandAsOneText, Style: Remote, Effect: Outside},
	}},
	{
		Names: "cf eb", Options: cloudOptions + " -f", Domain: Cloud, Refine: byVerb,
		Subs: []Spec{{Names: "ssh run-task", Options: "-c|--command=code", Style: Remote, Effect: Outside}},
	},
	{
		Names: "dokku", Options: cloudOptions, Domain: Cloud, Refine: byVerb,
		Subs: []Spec{{Names: "run", Operands: operandThenArgv, Style: Remote, Effect: Outside}},
	},
	{Names: "kamal", Options: cloudOptions + " -d|--destination=", Domain: Cloud, Refine: byVerb},
	{Names: "vercel|vc", Options: cloudOptions, Domain: Cloud, Refine: refineVercel},
	{
		Names: "netlify|ntl|netlify-cli wrangler firebase|firebase-tools supabase " +
			"amplify ampx render koyeb northflank platform upsun clever scalingo " +
			"caprover coolify convox porter qovery aptible surge deployctl convex appwrite nhost modal replicate cog eas shopify terminus acli vapor " +
			"hcloud linode-cli|linode|lin vultr-cli|vultr civo exo upctl ionosctl ovhcloud openstack nova cinder glance neutron ibmcloud metal stackit cntb " +
			"azd func swa copilot ecs-cli ecspresso chalice zappa nitric encore zeabur sf|sfdx m365 pac gam databricks snow runpodctl vastai sky",
		Options: cloudOptions, Domain: Cloud, Refine: byVerb,
	},
	{Names: "aws-nuke cloud-nuke azure-nuke gcp-nuke", Domain: Cloud, DryRun: "--dry-run", Effect: Outside},
}

func refineVercel(e *Effects) {
	byVerb(e)
	switch {
	case e.StartsWith("env run"):
		runsAfterDashes(e)
	case e.StartsWith("env pull"):
		pullsVercelSettings(e)
	}
}

func runsOperands(e *Effects) {
	e.RunArgv(e.Operands)
	splitsLoneCommand(e)
}

// refineAws also follows the commands that Systems Manager sends, in either of their notations.
func refineAws(e *Effects) {
	byVerb(e)
	parameters, _ := e.Value("--parameters")
	_, list, ok := strings.Cut(parameters.Raw(), "commands")
	if !ok || e.Operand(1).Text != "send-command" {
		return
	}
	list = strings.TrimLeft(list, `"=:[ `)
	list = strings.TrimRight(list, `"]} `)
	e.RunCode(parameters.With(strings.NewReplacer(`", "`, "\n", `","`, "\n", `\"`, `"`).Replace(list)))
}

const terraformOptions = "-chdir=dir -var= -var-file=load -target= -exclude= -replace= -state= -state-out= -backup= -out=write -lock-timeout= -parallelism= " +
	"-auto-approve -destroy -refresh-only -force -dry-run -json -no-color -compact-warnings -input=? -lock=? -refresh=? -h -help"

var terraformCommands = []Spec{
	{Names: "destroy|destroy-all", Effect: Irreversible},
	{Names: "apply|apply-all import taint untaint force-unlock refresh test", Effect: Outside},
	{
		Names: "state",
		Subs: []Spec{
			{Names: "list", Options: "-id=", Effect: ReadOnly},
			{Names: "rm|remove push", Effect: Irreversible}, {Names: "mv replace-provider", Effect: Outside},
		},
	},
	{Names: "workspace|env", Subs: []Spec{{Names: "list show", Effect: ReadOnly}, {Names: "delete", Effect: Irreversible}}},
	terraformVersion, terraformFmt,
	{Names: "plan init validate show output console graph providers get login logout"},
}

// provisioningTools turn a description into infrastructure.
var provisioningTools = []Spec{
	{Names: "terraform|tofu|opentofu|tf", Proof: Proof{Check: checkTerraform}, Options: terraformOptions, Style: SingleDash, Domain: Provisioning, DryRun: "-h", Subs: terraformCommands},
	{
		Names: "terragrunt", Style: SingleDash, Domain: Provisioning, DryRun: "-h", Effect: Outside, Refine: refineTerragrunt,
		Options: terraformOptions + " -all|-a -graph -non-interactive|-terragrunt-non-interactive " +
			"-working-dir|-terragrunt-working-dir= -config|-terragrunt-config= " +
			"-log-level|-terragrunt-log-level= -queue-include-dir|-terragrunt-include-dir= -queue-exclude-dir|-terragrunt-exclude-dir= -filter=",
	},
	{
		Names: "pulumi", Domain: Provisioning, Refine: byVerb,
		Options: commonOptions + " -C|--cwd=dir -s|--stack= -y|--yes -f|--skip-preview --non-interactive -t|--target= --plan=load -m=",
	},
	{
		Names:   "cdk|aws-cdk cdktf cdk8s sam serverless|sls sst sceptre rain terraspace terramate atmos alchemy crossplane",
		Options: commonOptions + " -s= -c= -a=", Domain: Provisioning, Refine: byVerb,
	},
}

// refineTerragrunt hands the words to terraform, without those that only say where to run it.
func refineTerragrunt(e *Effects) {
	first := 0
	for slices.Contains([]string{"run", "run-all", "stack", "graph"}, e.Operand(first).Text) {
		first++
	}
	if first == len(e.Operands) || e.DryRun() || e.AsksForHelp() {
		return
	}
	program := e.Args[0].With("terraform")
	e.RunArgv(slices.Insert(slices.Clone(e.Operands[first:]), 0, program))
	for _, flag := range [...]string{"-auto-approve", "-destroy", "-refresh-only", "-dry-run", "-force"} {
		if e.Has(flag) && len(e.Runs) > 0 {
			e.Runs[0].Argv = append(e.Runs[0].Argv, program.With(flag))
		}
	}
	if plan, ok := e.Value("-out"); ok && len(e.Runs) > 0 {
		e.Runs[0].Argv = append(e.Runs[0].Argv, program.With("-out"), plan)
	}
}
