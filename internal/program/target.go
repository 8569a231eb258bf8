package program

import "github.com/hookrail/hookrail/pkg/utils"

// targetOptions say which cluster, account or environment a call is aimed at.
const targetOptions = "--context --kube-context --kubeconfig --cluster --namespace --profile --project --subscription --resource-group --account " +
	"--workspace --stack --stage --env --environment --app --remote --target --inventory --host --configuration --config-env --stack-name --destination"

// NamesTarget reports whether one of the call's options says which cluster, account or environment it is aimed at.
func (inv *Invocation) NamesTarget(option Option) bool {
	return inv.Operates() && option.Is(targetOptions)
}

// Operates reports whether the program manages clusters, clouds, databases or the like, and not files.
func (inv *Invocation) Operates() bool {
	domain := inv.Domain()
	return domain != General && domain != Unlisted || utils.HasField("kubectl oc helm helmfile ansible ansible-playbook", inv.Name)
}
