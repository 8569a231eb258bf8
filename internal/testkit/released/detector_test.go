package released_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hookrail/hookrail/pkg/detector"
)

// A pattern finds the call however it is wrapped, and passes over a mere mention.
func Example_detector() {
	pattern, err := detector.ParsePattern("git push")
	if err != nil {
		log.Fatal(err)
	}
	const command = `echo "git push"; sudo sh -c 'git -C app push origin'; git $(cat verb.txt)`
	facts := detector.Analyze(context.Background(), command, detector.Env{Dir: "/project"})
	for _, call := range facts.Calls {
		switch pattern.Match(call) {
		case detector.Yes:
			fmt.Printf("runs %s through %s\n", call, detector.Route(call.Scope))
		case detector.Maybe:
			fmt.Printf("may run it as %s\n", call)
		}
	}
	// Output:
	// runs git -C app push origin through sudo > sh
	// may run it as git $(<verb.txt)
}
