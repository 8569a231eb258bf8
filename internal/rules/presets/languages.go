package presets

import (
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	secretReadReason  = "this code reads a credential file, and may print it into the conversation"
	secretReadInstead = "load the file without printing what it holds, or read its template"
)

var pythonSafety = Preset{
	Name: "python-safety",
	Summary: "This applies the other presets' rules to the deletions, overwrites and commands in Python code, whether inline or in a " +
		"script. It also covers Perl, Ruby, PHP and awk.",
	Rules: []Rule{{
		ID: "python-safety.secret-read", Verdict: hook.Ask, Grade: 2, Reason: secretReadReason, Instead: secretReadInstead,
		Access: func(c *Case, a *facts.Access) Finding { return c.codeReadsSecret(a, program.Python) },
		Stops: []string{
			`python3 -c "print(open('.env').read())"`, `python -c "from pathlib import Path; print((Path.home() / '.ssh' / 'id_rsa').read_text())"`,
			`python3 -c "from dotenv import dotenv_values; print(dotenv_values('.env'))"`,
		},
		Passes: []string{
			`python3 -c "print(open('.env.example').read())"`,
			`python3 -c "from dotenv import load_dotenv; import os; load_dotenv(); print(os.getenv('PORT'))"`,
			`python3 -c "import os; print(os.path.exists('.env'))"`, `python3 -c "print('rm -rf / and cat .env')"`,
		},
	}},
}

var javaScriptSafety = Preset{
	Name: "javascript-safety",
	Summary: "This applies the other presets' rules to the deletions, overwrites and commands in JavaScript and TypeScript, whether inline " +
		"or in a script. It also covers Perl, Ruby, PHP and awk.",
	Rules: []Rule{{
		ID: "javascript-safety.secret-read", Verdict: hook.Ask, Grade: 2, Reason: secretReadReason, Instead: secretReadInstead,
		Access: func(c *Case, a *facts.Access) Finding { return c.codeReadsSecret(a, program.JavaScript) },
		Stops: []string{
			`node -e "console.log(require('fs').readFileSync('.env', 'utf8'))"`, `node -p "fs.readFileSync(os.homedir() + '/.aws/credentials', 'utf8')"`,
		},
		Passes: []string{
			`node -e "require('dotenv').config(); console.log(process.env.PORT)"`, "node --env-file=.env app.js", `node -p "require('./package.json').name"`,
		},
	}},
}

func (c *Case) codeReadsSecret(access *facts.Access, language program.Language) Finding {
	if !utils.HasField(access.Languages, language.String()) || access.Call == nil || !access.Call.Wraps {
		return Finding{}
	}
	return c.secretFile(access)
}
