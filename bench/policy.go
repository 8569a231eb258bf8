package main

import (
	"time"

	"github.com/hookrail/hookrail/pkg/hook"
)

// policyCases time a small call in a project with a policy file, beside the same call in one without.
func policyCases() (cases []benchCase) {
	for _, file := range [][2]string{
		{"bash-block", "-protect-branch main\n-cmd npm publish\n-reason CI publishes\n-allow docker compose down\n-off git.skip-hooks\n"},
		{"path-guard", "-deny customer-data/\n-ask-write *.lock\n-allow ./.env\n"},
	} {
		for _, state := range []string{"trusted", "not trusted"} {
			name := file[0]
			withPolicy := func(w world) job {
				w = w.user(name+" "+state, func(w world) { w.write(hook.ProjectPath(name), file[1]) })
				if state == "trusted" {
					w.output(w.hookctl("trust"))
				}
				w.output(w.hook(name, bash(smallCall))) // the first call tells the user
				return w.hook(name, bash(smallCall))
			}
			cases = append(cases, benchCase{
				name: name + ", " + state, job: withPolicy,
				beside: hookJob(name, bash(smallCall)), besideName: "no file", goal: goal{beside: 1, time: 100 * time.Microsecond},
			})
		}
	}
	return cases
}
