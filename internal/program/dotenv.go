package program

import (
	"cmp"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// refineDotenv follows -p NAME, with which dotenv-cli prints a variable.
func refineDotenv(e *Effects) {
	if name, prints := e.Value("-p"); prints {
		e.printSetting(name)
	}
}

func printsDotenv(e *Effects) { e.printSetting(e.Operand(0)) }

// printSetting describes the call as grep for one setting of a .env file, or as cat if it names none, since those show the same text.
func (e *Effects) printSetting(name word.Word) {
	file, _ := e.Value("-f")
	if file.Text == "" {
		file = word.Plain(".env")
	}
	if name.Text == "" {
		e.RunArgv([]word.Word{word.Plain("cat"), file})
		return
	}
	e.RunArgv([]word.Word{word.Plain("grep"), word.Plain("-w"), name, file})
}

// pullsVercelSettings knows that vercel replaces a file which it has not made itself only when told to.
func pullsVercelSettings(e *Effects) {
	file := cmp.Or(e.Operand(2), word.Plain(".env.local"))
	if text, _ := e.ReadFile(file); e.Has("--yes -y") && !strings.HasPrefix(text, "# Created by Vercel CLI") {
		e.Use(Write, file)
	}
}
