package secrets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// How much a name says about its value.
type telling uint8

const (
	silent     telling = iota
	suggestive         // a credential if the value is long and random: FOO_KEY
	tells
)

const (
	// Words that may follow the one that matters: API_KEY_PROD.
	trailingWords = "prod production dev development staging stage test live local old new value val str string " +
		"b64 base64 base hex raw plain plaintext v primary secondary backup text data"
	// Words anywhere in a name that make it something else: NEXT_PUBLIC_API_KEY.
	harmlessWords = "public pub publishable anon example sample dummy fake mock hashed encrypted checksum existing"
	// First words that make a name a switch or a count: USE_TOKEN.
	switchWords = "no use has is skip with without need needs require allow enable disable show ask max min num"

	// Words after the one that matters that name something about a secret: API_KEY_ID.
	aboutWords = "id ids name names file path dir url uri arn ref sha hash digest fingerprint version type prefix header " +
		"address addr endpoint host issuer audience region project bucket length ttl expiry expires expiration at pattern regex sock alg algorithm"

	secretKeys = "api secret private priv access auth signing sign encryption encrypt enc decryption crypto aes hmac jwt " +
		"master license licence admin service client consumer account app application ssh deploy role subscription " +
		"webhook shared write server root unseal gpg pgp tls ssl cipher wallet integration ingest sdk security preshared psk recovery"
	plainKeys = "cache sort primary foreign partition row hash map object index lookup idempotency unique storage " +
		"translation i18n message msg group query state config setting settings meta data item field record site " +
		"host routing range dedup lock redis s3 bucket file path project issue ticket node parent next prev last " +
		"first current entry dict hot short shortcut tag label prop property column table search context ctx " +
		"registry reg websocket socket instrumentation tree id name type resource asset content component instance task job build " +
		"revision commit version release blob the a my this each by"
	plainTokens = "next page continuation pagination cursor sync resume cancel cancellation idempotency change " +
		"prev previous last first current cur start end stop eos bos pad unk sep cls mask special lex input output " +
		"design color per lock lease fencing forward backward request csrf xsrf authenticity"
	passwordOwners = "db database mysql pg postgres redis mongo mongodb smtp mail email imap ftp sftp ssh proxy user " +
		"admin root auth key store default rabbitmq ldap vpn wifi sudo api app login registry docker require become"
	providerWords = "openai anthropic claude gemini google stripe aws azure gcp github gitlab slack sendgrid mailgun " +
		"twilio supabase firebase groq openrouter cohere mistral deepseek hf huggingface datadog algolia pinecone " +
		"resend maps cloudflare npm pypi"
	// Services whose name, by itself, stands for their key.
	apiVendors = "openai anthropic groq openrouter cohere mistral deepseek huggingface replicate elevenlabs deepgram assemblyai " +
		"pinecone datadog newrelic honeycomb pagerduty opsgenie rollbar bugsnag splunk sumologic grafana sendgrid mailgun mailchimp " +
		"postmark sendinblue twilio vonage nexmo messagebird plivo algolia algoliasearch etherscan bscscan polygonscan infura " +
		"alchemy openweather openweathermap accuweather tmdb omdb giphy unsplash flickr yelp serpapi rapidapi shodan virustotal " +
		"ipinfo finnhub coinmarketcap airtable zendesk intercom hubspot contentful snyk codecov coveralls browserstack saucelabs launchdarkly"
	// Other services, whose names stand before ids and hashes too.
	otherVendors = "heroku digitalocean linode vercel netlify fastly bitbucket atlassian jira confluence jenkins travis sonar " +
		"minio telegraf artifactory jfrog okta discord twitter twitch facebook linkedin telegram dropbox shopify paypal plaid coinbase " +
		"binance kraken kucoin cosmos relic segment sentry mapbox vault asana trello"
	// Words before "key" that mean a lookup key, unless a service's name stands before them.
	serviceKeys = "search storage primary routing"
)

// TellingName reports whether a variable of this name holds a credential. It is true for
// DB_PASSWORD and apiKey, and false for TOKEN_FILE, MAX_TOKENS and CACHE_KEY.
func TellingName(name string) bool { return judgeName(utils.NameWords(name)) == tells }

// judgeVariable is [judgeName] with what counts only in the name of an environment variable,
// where the word that matters need not be the last: API_KEY_STRIPE.
func judgeVariable(name string, words []string) telling {
	if isBundlerLogin(name) {
		return tells
	}
	if len(words) > 1 && words[0] == "with" && hasMixedCase(name) { // a builder's method, and no switch
		words = words[1:]
	}
	strength := judgeName(words)
	if strength != silent || !(class{upper | digit, "_"}).covers(name) {
		return strength
	}
	for end := len(words); end > 0 && !utils.HasField(aboutWords, strings.TrimRight(words[end-1], "0123456789")); end-- {
		if utils.HasField(harmlessWords, words[end-1]) {
			break
		}
		if judgeName(words[:end]) == tells || end == len(words) && utils.HasField("pw psk salt cookie", words[end-1]) {
			return suggestive
		}
	}
	return silent
}

// isBundlerLogin recognises the setting that holds user:password for a gem server, such as BUNDLE_GEMS__ACME__COM.
func isBundlerLogin(name string) bool {
	isHost := strings.Contains(name, "__") && !containsAny(name, "_BUILD__", "_LOCAL__", "_MIRROR__", "_GEM__")
	return strings.HasPrefix(name, "BUNDLE_") && isHost || strings.HasSuffix(name, ".contribsys.com")
}

func isVendor(word string) bool {
	return utils.HasField(providerWords, word) || utils.HasField(apiVendors, word) || utils.HasField(otherVendors, word)
}

// isHarmlessName reports whether a word of the name rules out a credential.
func isHarmlessName(words []string) bool {
	isSwitch := len(words) > 1 && utils.HasField(switchWords, words[0])
	isAntiForgery := slices.Contains(words, "request") && slices.Contains(words, "verification")
	return isSwitch || isAntiForgery || slices.ContainsFunc(words, func(word string) bool { return utils.HasField(harmlessWords, word) })
}

// headWord returns the word that says what a name is, and the word before it.
func headWord(words []string) (head, qualifier string) {
	for i := len(words) - 1; i >= 0; i-- {
		head = strings.TrimRight(words[i], "0123456789")
		if head == "" || utils.HasField(trailingWords, head) || utils.HasField(trailingWords, words[i]) {
			continue
		}
		if i > 0 {
			qualifier = words[i-1]
		}
		return head, qualifier
	}
	return "", ""
}

func judgeName(words []string) telling {
	head, qualifier := headWord(words)
	if head == "" || isHarmlessName(words) {
		return silent
	}
	if head == "key" && utils.HasField(serviceKeys, qualifier) && slices.ContainsFunc(words, isVendor) {
		return suggestive
	}
	if head == "id" && qualifier == "secret" && slices.Contains(words, "vault") { // the password of a Vault role
		return tells
	}
	// Names are often run together: PGPASSWORD, apikey.
	for _, ending := range [...]string{"token", "secret", "password", "passwd", "passphrase", "key", "pass", "pwd"} {
		if front, ok := strings.CutSuffix(head, ending); ok && front != "" {
			if utils.HasField("key pass pwd", ending) && judgeHead(ending, front) != tells {
				return silent // monkey, bypass
			}
			return judgeHead(ending, front)
		}
	}
	return judgeHead(head, qualifier)
}

func judgeHead(head, qualifier string) telling {
	in := func(list string) bool { return utils.HasField(list, qualifier) }
	switch head {
	case "secret", "password", "passwd", "passphrase", "authorization", "bearer":
		return tells
	case "token":
		if !in(plainTokens) {
			return tells
		}
	case "key":
		if in(secretKeys) || isVendor(qualifier) {
			return tells
		}
		if qualifier != "" && !in(plainKeys) {
			return suggestive
		}
	case "pass", "pwd":
		if in(passwordOwners) {
			return tells
		}
		return suggestive
	case "pat":
		if isVendor(qualifier) || in("gh gl git devops ado ext docker") {
			return tells
		}
	case "credential", "credentials":
		if qualifier != "" && !in("application") { // GOOGLE_APPLICATION_CREDENTIALS is a path
			return tells
		}
		return suggestive
	case "keys":
		if in(secretKeys) {
			return suggestive
		}
	case "salt":
		if in(secretKeys) || in("nonce in") { // WordPress's LOGGED_IN_SALT
			return suggestive
		}
	case "auth", "secrets", "creds":
		return suggestive
	}
	return silent
}

func isPasswordName(words []string) bool {
	head, _ := headWord(words)
	return strings.Contains(head, "pass") || strings.HasSuffix(head, "pwd")
}
