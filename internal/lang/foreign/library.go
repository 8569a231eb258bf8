package foreign

import (
	"strings"

	"github.com/hookrail/hookrail/internal/program"
)

// action is what a library function does. The tables here are switches, which cost nothing at start-up.
type action uint8

const (
	none action = iota
	deletes
	deletesTree
	deletesMaybeTree // with the option "recursive"
	emptiesFolder
	makesFolder
	opens
	opensPerl
	opensLazily
	reads
	loadsConfig
	parsesConfig
	writes
	appends
	copies
	moves
	changesFolder
	changesMode

	runsShell // and lets the output through
	capturesShell
	runsProgram // a list or a name, unless the option "shell" is set
	runsEither  // one string for a shell, or else several words
	runsArgv    // a path, and then a list that repeats the name
	evaluates
	imports
	prints
	requests
	connects

	same // returns its first argument
	hides
	joinsPath
	appendsPath
	absolutePath
	parentPath
	expandsHome
	expandsVariables
	home
	workingFolder
	tempFolder
	newTempFolder
	globs
	listsNames
	listsPaths
	relativeURL
	walks
	getsVariable
	splitsWords
	formats
	fromBase64
	fromHex
	fromEncoding
	fromCodes
)

func actionOf(name string) action {
	switch name {
	case "os.remove", "os.unlink", "fs.unlink", "unlink", "File.delete", "File.unlink", "FileUtils.rm", "FileUtils.rm_f", "FileUtils.remove":
		return deletes
	case "shutil.rmtree", "distutils.dir_util.remove_tree", "fs.remove", "rimraf", "rimraf.rimraf", "rimraf.sync", "del", "del.delete", "del.deleteAsync", "rmtree",
		"File.Path.rmtree", "File.Path.remove_tree", "FileUtils.rm_rf", "FileUtils.rm_r", "FileUtils.rmtree", "FileUtils.remove_dir",
		"FileUtils.remove_entry", "FileUtils.remove_entry_secure":
		return deletesTree
	case "fs.rm", "fs.rmdir", "Deno.remove":
		return deletesMaybeTree
	case "fs.emptyDir":
		return emptiesFolder
	case "os.mkdir", "os.makedirs", "fs.mkdir", "fs.ensureDir", "Deno.mkdir", "FileUtils.mkdir_p":
		return makesFolder
	case "open", "io.open", "codecs.open", "fs.open", "File.open", "File.new":
		return opens
	case "perl.open":
		return opensPerl
	case "Bun.file":
		return opensLazily
	case "fs.readFile", "fs.createReadStream", "fs.readJson", "Deno.readTextFile", "Deno.readFile", "File.read", "File.readlines", "File.foreach",
		"File.binread", "IO.read", "IO.readlines", "file_get_contents", "readfile", "fileinput.input", "linecache.getlines",
		"pandas.read_csv", "pandas.read_json", "pandas.read_table", "pandas.read_parquet", "pandas.read_excel", "polars.read_csv", "numpy.loadtxt":
		return reads
	case "dotenv.load_dotenv", "dotenv.dotenv_values", "dotenv.config":
		return loadsConfig
	case "dotenv.parse":
		return parsesConfig
	case "fs.writeFile", "fs.outputFile", "fs.writeJson", "fs.createWriteStream", "fs.truncate", "os.truncate", "Bun.write", "Deno.writeTextFile",
		"Deno.writeFile", "Deno.truncate", "File.write", "File.truncate", "IO.write", "file_put_contents":
		return writes
	case "fs.appendFile":
		return appends
	case "shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree", "fs.copyFile", "fs.cp", "fs.copy", "Deno.copyFile", "FileUtils.cp", "FileUtils.cp_r":
		return copies
	case "shutil.move", "os.rename", "os.replace", "fs.rename", "fs.move", "Deno.rename", "File.rename", "FileUtils.mv", "rename":
		return moves
	case "os.chdir", "process.chdir", "Deno.chdir", "Dir.chdir", "chdir":
		return changesFolder
	case "os.chmod", "fs.chmod", "Deno.chmod":
		return changesMode

	case "os.system", "os.execute":
		return runsShell
	case "os.popen", "io.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell", "pexpect.run", "pexpect.spawn",
		"child_process.exec", "shelljs.exec", "execa.execaCommand", "execa.$", "Bun.$", "zx.$", "shell_exec":
		return capturesShell
	case "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output", "subprocess.Popen", "asyncio.create_subprocess_exec", "pty.spawn",
		"child_process.spawn", "child_process.execFile", "execa", "execa.execa", "cross-spawn", "cross-spawn.sync", "Bun.spawn", "Deno.Command", "Deno.run":
		return runsProgram
	case "system", "Kernel.system", "Kernel.exec", "Process.spawn", "IO.popen", "Open3.capture2", "Open3.capture2e", "Open3.capture3", "Open3.popen3":
		return runsEither
	case "os.execv", "os.execvp", "os.execl", "os.execlp":
		return runsArgv
	case "eval", "exec", "vm.runInThisContext", "vm.runInNewContext":
		return evaluates
	case "require", "importlib.import_module":
		return imports
	case "print", "pprint.pprint", "pprint.pp", "sys.stdout.write", "sys.stderr.write", "sys.stdout.buffer.write", "sys.stdout.writelines", "sys.exit",
		"console.log", "console.error", "console.info", "console.warn", "console.dir", "console.table", "console.debug", "process.stdout.write", "process.stderr.write":
		return prints
	case "fetch", "axios", "axios.get", "axios.post", "axios.put", "axios.patch", "axios.delete", "http.get", "https.get", "http.request", "https.request",
		"urllib.request.urlopen", "urllib.request.Request", "urllib.urlopen", "URI.open", "Net.HTTP.get",
		"requests.get", "requests.post", "requests.put", "requests.patch", "requests.delete", "httpx.get", "httpx.post", "httpx.put", "httpx.patch", "httpx.delete",
		"requests.request", "httpx.request":
		return requests
	case "sqlite3.connect", "better-sqlite3", "sqlite.DatabaseSync", "sqlite.Database", "sqlite3.Database", "psycopg2.connect", "psycopg.connect", "pg.Client", "pg.Pool",
		"pymysql.connect", "mysql.connector.connect", "mysql2.createConnection", "mysql.createConnection",
		"pymongo.MongoClient", "mongodb.MongoClient", "@prisma/client.PrismaClient", "sqlalchemy.create_engine",
		"boto3.client", "boto3.resource", "redis.Redis", "redis.StrictRedis", "redis.from_url", "redis.Redis.from_url", "redis.createClient", "ioredis":
		return connects

	case "str", "list", "compile", "os.fspath", "os.path.normpath", "path.normalize", "shlex.quote", "util.promisify", "url.fileURLToPath", "textwrap.dedent", "sqlalchemy.text":
		return same
	case "len", "os.path.exists", "os.path.isfile", "os.path.isdir", "fs.exists", "Object.keys":
		return hides
	case "os.path.join", "pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath", "Pathname.new":
		return joinsPath
	case "path.join", "File.join":
		return appendsPath
	case "path.resolve", "os.path.abspath", "os.path.realpath", "fs.realpath":
		return absolutePath
	case "os.path.dirname", "path.dirname", "File.dirname":
		return parentPath
	case "os.path.expanduser", "File.expand_path":
		return expandsHome
	case "os.path.expandvars":
		return expandsVariables
	case "pathlib.Path.home", "os.homedir", "Dir.home":
		return home
	case "os.getcwd", "pathlib.Path.cwd", "process.cwd", "Deno.cwd", "Dir.pwd":
		return workingFolder
	case "tempfile.gettempdir", "os.tmpdir", "Dir.tmpdir":
		return tempFolder
	case "tempfile.mkdtemp", "tempfile.TemporaryDirectory", "fs.mkdtemp", "Deno.makeTempDir", "Dir.mktmpdir":
		return newTempFolder
	case "glob", "glob.glob", "glob.iglob", "glob.sync", "fs.glob", "Dir.glob":
		return globs
	case "os.listdir", "fs.readdir":
		return listsNames
	case "os.scandir":
		return listsPaths
	case "URL":
		return relativeURL
	case "os.walk":
		return walks
	case "os.getenv", "os.environ.get":
		return getsVariable
	case "shlex.split":
		return splitsWords
	case "sprintf":
		return formats
	case "base64.b64decode", "base64.urlsafe_b64decode", "base64.decodebytes", "Base64.decode64":
		return fromBase64
	case "bytes.fromhex", "binascii.unhexlify":
		return fromHex
	case "Buffer.from", "codecs.decode":
		return fromEncoding
	case "String.fromCharCode":
		return fromCodes
	}
	return none
}

// conveys reports whether a function's result is its argument in another form.
func conveys(name string) bool {
	switch name {
	case "repr", "dict", "json.dumps", "JSON.stringify", "Object.entries", "Object.values", "base64.b64encode", "urllib.parse.urlencode":
		return true
	}
	return false
}

func pathActionOf(method string) action {
	switch method {
	case "unlink", "delete":
		return deletes
	case "rmtree":
		return deletesTree
	case "mkdir":
		return makesFolder
	case "open":
		return opens
	case "read_text", "read_bytes", "read":
		return reads
	case "write_text", "write_bytes":
		return writes
	case "rename":
		return moves
	case "chmod":
		return changesMode
	case "joinpath":
		return joinsPath
	case "resolve", "absolute":
		return absolutePath
	case "expanduser":
		return expandsHome
	case "as_posix":
		return same
	}
	return none
}

// builtin returns the full name of something that needs no import, or "".
func builtin(language program.Language, name string) string {
	switch language {
	case program.Python:
		return pythonBuiltin(name)
	case program.JavaScript:
		return javaScriptBuiltin(name)
	}
	switch name {
	case "os", "io", "script":
		if language != program.OtherLanguage {
			return ""
		} else if name == "script" { // AppleScript's "do shell script"
			return "system"
		}
		return name
	case "open":
		if language == program.Perl {
			return "perl.open"
		}
		return name
	case "system", "unlink", "rmtree", "rename", "chdir", "glob", "eval", "print", "sprintf", "shell_exec", "file_get_contents", "file_put_contents", "readfile",
		"File", "FileUtils", "Dir", "IO", "Open3", "Kernel", "Process", "Pathname", "Base64", "URI", "Net", "getline":
		return name
	case "exec", "spawn", "passthru":
		return "system"
	case "popen", "proc_open", "readpipe":
		return "shell_exec"
	case "fopen":
		return "open"
	case "remove_tree":
		return "rmtree"
	case "puts", "printf", "say", "pp", "echo", "print_r", "var_dump":
		return "print"
	case "ENV", "$ENV", "$_ENV", "ENVIRON":
		return "os.environ"
	case "getenv":
		return "os.getenv"
	case "base64_decode", "decode_base64":
		return "base64.b64decode"
	case "length":
		return "len"
	}
	return ""
}

func pythonBuiltin(name string) string {
	switch name {
	case "open", "print", "eval", "exec", "compile", "repr", "dict", "str", "len", "bytes", "getattr", "map", "os", "sys", "shutil", "subprocess", "__file__":
		return name
	case "__import__":
		return "require"
	case "bool", "type", "isinstance":
		return "len"
	case "list", "sorted", "tuple", "set", "reversed":
		return "list"
	case "chr":
		return "String.fromCharCode"
	}
	return ""
}

func javaScriptBuiltin(name string) string {
	switch name {
	case "require", "eval", "fetch", "console", "process", "Buffer", "Bun", "Deno", "Object", "String", "JSON", "URL", "__dirname",
		"fs", "os", "path", "child_process", "vm", "http", "https", "util": // node -e has its modules at hand
		return name
	case "import":
		return "require"
	case "Function":
		return "eval"
	case "__filename":
		return "__file__"
	case "atob":
		return "base64.b64decode"
	case "Boolean":
		return "len"
	}
	return ""
}

// moduleName returns the usual name of a JavaScript module.
func moduleName(spelled string) string {
	for _, scheme := range [...]string{"node:", "npm:", "bun:"} {
		spelled = strings.TrimPrefix(spelled, scheme)
	}
	switch name := strings.TrimSuffix(strings.TrimSuffix(spelled, "/promises"), "/promise"); name {
	case "fs-extra", "graceful-fs":
		return "fs"
	case "bun":
		return "Bun"
	case "node-fetch":
		return "fetch"
	default:
		return name
	}
}
