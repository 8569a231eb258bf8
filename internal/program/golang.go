package program

const goBuildOptions = "-a -n -v -x -race -cover -trimpath -p= -tags= -mod= -modfile= -ldflags= " +
	"-gcflags= -asmflags= -buildmode= -overlay= -pgo= -coverpkg= -covermode= " +
	"-toolexec=code -exec=code -vettool=code "

// goTools are the Go toolchain. What compiles a package can run its cgo flags and fill the cache, so it does not only read.
var goTools = []Spec{
	{Names: "go", Proof: Proof{Check: checkGo}, Style: SingleDash, Options: "-C=dir", Subs: []Spec{
		{Names: "version", Options: "-m -v", Effect: ReadOnly},
		{Names: "help", Effect: ReadOnly},
		{Names: "env", Options: "-json -changed -w! -u!", Effect: ReadOnly},
		{Names: "doc", Options: "-all -c -cmd -short -src -u -http!", Effect: ReadOnly},
		{Names: "list", Options: "-m -json=? -f= -deps -test -e -find -tags= -u! -versions! -export! -compiled! -mod=! -toolexec=code!", Effect: ReadOnly},
		{Names: "build install vet generate fix fmt get", Options: goBuildOptions + "-o=create"},
		{Names: "run", Options: goBuildOptions, Style: OptionsFirst, Refine: func(e *Effects) { e.runFramework(e.Operands) }},
		{
			Names: "test",
			Options: goBuildOptions + "-run= -skip= -bench= -benchtime= -benchmem -fuzz= -fuzztime= -count= " +
				"-timeout= -parallel= -cpu= -list= -shuffle= -vet= -short -failfast -json -c " +
				"-o=create -coverprofile=create -cpuprofile=create -memprofile=create -trace=create",
		},
		{Names: "clean", Options: "-cache -testcache -modcache -fuzzcache -i -r -n -x", DryRun: "-n"},
		{Names: "mod", Subs: []Spec{{Names: "graph why", Options: "-m", Effect: ReadOnly}, {Names: "tidy download edit init vendor verify"}}},
		{Names: "tool", Style: OptionsFirst, Refine: func(e *Effects) { e.runFramework(e.Operands) }},
		{Names: "work", Style: OptionsFirst},
	}},
	{Names: "gofmt gofumpt", Proof: Proof{Words: ManyFiles, Check: checkGofmt}, Style: SingleDash, Options: "-l -d -e -s -r= -w! -cpuprofile=write", Operands: loadsFiles, Effect: ReadOnly, Prints: ItsInput, Refine: func(e *Effects) {
		if e.Has("-w") {
			e.recast(Load, Edit)
		} else if !e.Has("-l") || e.Has("-d") {
			e.recast(Load, Read)
		}
	}},
}
