package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const curlOptions = "-o|--output= -O|--remote-name|--remote-name-all --output-dir= -X|--request= " +
	"-H|--header= -d|--data|--data-ascii= --data-binary= --data-raw= " +
	"--data-urlencode= --json= -F|--form= --form-string= -T|--upload-file= --url= --url-query= -u|--user= -U|--proxy-user= --oauth2-bearer= --aws-sigv4= " +
	"-A|--user-agent= -e|--referer= -b|--cookie= -c|--cookie-jar=write -D|--dump-header=write --trace|--trace-ascii|--stderr=write -K|--config=load " +
	"-E|--cert=load --key=load --cacert=load --capath= --netrc-file=load -w|--write-out= " +
	"-m|--max-time= --connect-timeout= --retry= --retry-delay= --retry-max-time= " +
	"--max-redirs= --max-filesize= --limit-rate= -x|--proxy= --noproxy= " +
	"--socks5|--socks5-hostname= --resolve= --connect-to= --interface= --unix-socket= --proto= " +
	"-r|--range= -C|--continue-at= -z|--time-cond= -Q|--quote= -Y= -y= -P= -t= --mail-from= --mail-rcpt= " +
	"-s|--silent -S|--show-error -f|--fail -L|--location -k|--insecure -i|--include -I|--head " +
	"-v|--verbose -G|--get -J|--remote-header-name -N -g -n -q -4 -6 -# -V|--version --compressed"

const wgetOptions = "-O|--output-document=write -P|--directory-prefix= -o|--output-file=write " +
	"-a|--append-output=append -i|--input-file=read --method= --header= " +
	"--post-data|--body-data= --post-file|--body-file=read --user|--http-user= " +
	"--password|--http-password= -U|--user-agent= --referer= -e|--execute= -t|--tries= " +
	"-T|--timeout= -w|--wait= -l|--level= -A|--accept= -R|--reject= -D|--domains= --load-cookies=load --ca-certificate|--certificate|--private-key=load " +
	"-q|--quiet -d|--debug -n= -c|--continue -r|--recursive -N|--timestamping --content-disposition -S -v --spider -V|--version"

var transfers = []Spec{
	{Names: "curl|curlie", Options: curlOptions, Effect: Outside, Prints: Downloaded, Refine: refineCurl},
	{Names: "wget|wget2", Options: wgetOptions, Style: Prefixes, Effect: Outside, Prints: Downloaded, Refine: func(e *Effects) {
		traceWget(e)
		switch dir, _ := e.Value("-P"); {
		case e.Has("-O --spider"):
		case e.Has("-N"):
			e.saveUnderRemoteNames(Edit, dir)
		default:
			e.saveUnderRemoteNames(Create, dir) // it picks another name if the file is there
		}
	}},
	{
		Names: "http|https|xh|xhs", Effect: Outside, Prints: Downloaded, DryRun: "--offline", Refine: refineHTTPie,
		Options: "-a|--auth= -A|--auth-type= -o|--output=write -p|--print= --pretty= -s|--style= " +
			"--session|--session-read-only= --timeout= --proxy= --verify= " +
			"--cert|--cert-key=load --raw= --max-redirects= -f|--form -j|--json -d|--download " +
			"-b|--body -h|--headers -v|--verbose -F|--follow -I|--ignore-stdin --offline",
	},
	{
		Names: "nc|ncat|netcat telnet", Effect: Outside, Prints: Downloaded, Refine: refineNetcat,
		Options: "-e|--exec= -c|--sh-exec= -p|--source-port= -s|--source= -w|--wait= -i= -q= -x= -X= -o|--output=write -l|--listen -k -n -N -u -U -v -z -4 -6",
	},
	{Names: "aria2c", Options: "-d|--dir= -o|--out= -i|--input-file=load -x= -s= --header=", Effect: Outside, Refine: func(e *Effects) {
		dir, _ := e.Value("-d")
		e.savesIn(dir)
	}},
	{
		Names: "grpcurl", Style: SingleDash, Effect: Outside, Prints: Downloaded, Refine: traceGRPC,
		Options: "-H|-rpc-header= -d= -v|-vv -plaintext -insecure -proto=load -import-path= -cacert|-cert|-key=load",
	},
	{Names: "socat", Style: SingleDash, Options: "-d -u -U -v -x -b= -t= -T=", Effect: Outside, Prints: Downloaded, Refine: refineSocat},
}

// Request is what a program sends over the network, apart from its input and the files that it reads.
type Request struct {
	Method  word.Word
	Targets []word.Word // URLs, or hosts in the program's own notation
	Body    []word.Word
}

// Request describes the call, if its program's job is to send things.
func (inv *Invocation) Request() (request Request, ok bool) {
	switch inv.Name {
	case "curl":
		request.Method, _ = inv.Value("-X")
		request.Body = inv.Values("-d --data-binary --data-raw --data-urlencode --json -F --form-string --url-query")
		if !inv.Has("--unix-socket") {
			request.Targets = append(inv.Values("--url"), inv.Operands...)
		}
	case "wget":
		request.Method, _ = inv.Value("--method")
		request.Targets, request.Body = inv.Operands, inv.Values("--post-data")
	case "http":
		rest := inv.Operands
		if len(rest) > 1 && utils.HasField("GET POST PUT PATCH DELETE HEAD OPTIONS", strings.ToUpper(rest[0].Text)) {
			request.Method, rest = rest[0], rest[1:]
		}
		request.Targets, request.Body = rest[:min(1, len(rest))], inv.Values("--raw")
		for _, item := range rest[len(request.Targets):] {
			if at := strings.IndexAny(item.Text, ":=@"); at < 0 || item.Text[at] != ':' || strings.HasPrefix(item.Text[at:], ":=") {
				request.Body = append(request.Body, item) // and no header
			}
		}
	case "nc", "telnet", "ssh", "sftp":
		if request.Targets = inv.Operands[:min(1, len(inv.Operands))]; inv.Name == "nc" && inv.Has("-l") {
			request.Targets = []word.Word{word.Plain("anyone")}
		} else if inv.Name == "nc" && inv.Has("-U") {
			request.Targets = nil
		}
	case "dig", "nslookup", "host", "ping":
		request.Targets = inv.Operands
	case "socat":
		for _, address := range inv.Operands {
			if kind, rest, _ := strings.Cut(address.Text, ":"); isNetworkAddress(kind) {
				request.Targets = append(request.Targets, address.With(rest))
			}
		}
	case "scp", "rsync":
		if last := inv.Operand(len(inv.Operands) - 1); IsRemotePath(last) {
			request.Targets = []word.Word{last}
		}
	}
	return request, len(request.Targets) > 0
}

// HostOf returns the host in a URL, in user@host:path or in host:port. It is "" for ":3000".
func HostOf(target word.Word) word.Word {
	text := target.Text
	if scheme, rest, ok := strings.Cut(text, "://"); ok && !strings.Contains(scheme, "/") {
		text = rest
	}
	if end := strings.IndexAny(text, "/?#"); end >= 0 {
		text = text[:end]
	}
	text = text[strings.LastIndexByte(text, '@')+1:]
	if inner, ok := strings.CutPrefix(text, "["); ok {
		text, _, _ = strings.Cut(inner, "]")
	} else if text != "::1" {
		text, _, _ = strings.Cut(text, ":")
	}
	return target.With(strings.ToLower(text))
}

func refineCurl(e *Effects) {
	traceCurl(e)
	for _, option := range e.Options {
		value := option.Value.Text
		name, file, hasFile := strings.Cut(value, "@")
		switch {
		case option.Is("-T") && value != ".":
			e.Use(Read, option.Value)
		case option.Is("-F"):
			if _, content, _ := strings.Cut(value, "="); strings.HasPrefix(content, "@") || strings.HasPrefix(content, "<") {
				file, _, _ = strings.Cut(content[1:], ";")
				e.Use(Read, option.Value.With(strings.Trim(file, `"`)))
			}
		case !hasFile:
		case option.Is("-d --data-binary --json") && name == "", option.Is("--data-urlencode --url-query") && !strings.Contains(name, "="):
			e.Use(Read, option.Value.With(file))
		case option.Is("-H") && name == "":
			e.Use(Load, option.Value.With(file))
		}
	}
	dir, _ := e.Value("--output-dir")
	for _, file := range e.Values("-o") {
		if dir.Text != "" {
			file = word.Under(dir, file)
		}
		e.Use(Write, file)
	}
	if e.Has("-O") {
		e.saveUnderRemoteNames(Write, dir)
	}
	for _, url := range append(e.Values("--url"), e.Operands...) {
		if path, ok := strings.CutPrefix(url.Text, "file://"); ok {
			e.Use(Read, url.With(strings.TrimPrefix(path, "localhost")))
		}
	}
}

func (e *Effects) saveUnderRemoteNames(role Role, dir word.Word) {
	for _, url := range append(e.Values("--url"), e.Operands...) {
		path, _, _ := strings.Cut(url.Text, "?")
		path, _, _ = strings.Cut(path, "#")
		file := url.With(path).Base()
		if file.Hole() != nil || e.Has("-J --content-disposition") {
			e.savesIn(dir)
			continue
		}
		if dir.Text != "" {
			file = word.Under(dir, file)
		}
		e.Use(role, file)
	}
}

// refineHTTPie reads the items @file, field@file, field=@file and field:=@file.
func refineHTTPie(e *Effects) {
	traceHTTPie(e)
	if e.Has("-d") && !e.Has("-o") {
		e.savesIn(word.Word{})
	}
	request, _ := e.Request()
	for _, item := range request.Body {
		if name, file, ok := strings.Cut(item.Text, "@"); ok && !strings.Contains(strings.TrimSuffix(name, "="), "=") {
			file, _, _ = strings.Cut(file, ";")
			e.Use(Read, item.With(file))
		}
	}
}

func refineNetcat(e *Effects) {
	for _, command := range e.Values("-e -c") {
		e.runOnConnection(command)
	}
}

// runOnConnection records a command whose input comes from the network.
func (e *Effects) runOnConnection(command word.Word) {
	e.RunCode(word.Join([]word.Word{command, word.Plain("</dev/tcp/peer/port")}, " "))
}

func isNetworkAddress(kind string) bool {
	kind = strings.ToLower(kind)
	return slices.ContainsFunc([]string{"tcp", "udp", "sctp", "openssl", "ssl", "socks", "proxy"}, func(prefix string) bool { return strings.HasPrefix(kind, prefix) })
}

func refineSocat(e *Effects) {
	for i, address := range e.Operands {
		kind, rest, _ := strings.Cut(address.Text, ":")
		rest, _, _ = strings.Cut(rest, ",")
		switch kind = strings.ToLower(kind); {
		case kind == "exec" || kind == "system":
			e.runOnConnection(address.With(rest))
		case kind == "create" || kind == "creat":
			e.Use(Write, address.With(rest))
		case !utils.HasField("file open gopen", kind):
		case i > 0 && e.Has("-u"):
			e.Use(Edit, address.With(rest))
		default:
			e.Use(Read, address.With(rest))
		}
	}
}
