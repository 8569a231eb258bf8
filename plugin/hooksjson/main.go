// Command hooksjson writes the plugin's hooks.json to the file that it is given, from the
// catalog that hookctl installs from.
package main

import (
	"log"
	"os"

	"github.com/hookrail/hookrail/internal/setup/install"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: hooksjson FILE")
	}
	text, err := install.PluginHooks("hooks")
	if err == nil {
		err = os.WriteFile(os.Args[1], []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
