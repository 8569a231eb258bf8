package program

// jjPush is the grammar of jj git push. It stands apart from the tables, which know only jj's queries.
var jjPush = Spec{
	Names: "jj", Options: "-R|--repository= --at-operation|--at-op= --color= --config= --config-file= --ignore-working-copy --ignore-immutable --debug --quiet --no-pager -h|--help",
	Subs: []Spec{{Names: "git", Subs: []Spec{{
		Names: "push",
		Options: "--remote= -b|--bookmark|--branch= --named= -c|--change= -r|--revision|--revisions= -o|--option= " +
			"--all --tracked --deleted --allow-empty-description --allow-private --dry-run",
	}}}},
}

// AsJjPush reads a call as jj git push, and reports whether it is one.
func (inv *Invocation) AsJjPush() (push *Invocation, ok bool) {
	if inv.Name != "jj" {
		return nil, false
	}
	push = parseWith(&jjPush, inv.Name, inv.Args)
	return push, push.Sub() == "git push"
}
