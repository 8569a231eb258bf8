package rulefile

import (
	"slices"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A defaultRule is one of gitleaks' default rules, with the built-in rules that find the same tokens.
type defaultRule struct {
	id       string
	builtIns string // separated by spaces
}

// renamedDefaults lists the rules whose ids differ. It was made by scanning the same tokens with both programs.
var renamedDefaults = []defaultRule{
	{"1password-secret-key", "1password-account-key"},
	{"1password-service-account-token", "1password-service-token"},
	{"algolia-api-key", "algolia-admin-key"},
	{"alibaba-secret-key", "alibaba-access-key-secret"},
	{"anthropic-admin-api-key", "anthropic-admin-key"},
	{"aws-access-token", "aws-access-key-id aws-temporary-key-id"},
	{"aws-amazon-bedrock-api-key-long-lived", "aws-bedrock-api-key"},
	{"aws-amazon-bedrock-api-key-short-lived", "aws-bedrock-short-term-key"},
	{"azure-ad-client-secret", "azure-client-secret"},
	{"clojars-api-token", "clojars-deploy-token"},
	{"cohere-api-token", "cohere-api-key"},
	{"curl-auth-header", "generic-secret"},
	{"curl-auth-user", "generic-secret"},
	{"databricks-api-token", "databricks-token"},
	{"datadog-access-token", "datadog-key"},
	{"defined-networking-api-token", "defined-networking-key"},
	{"digitalocean-access-token", "digitalocean-oauth-token"},
	{"doppler-api-token", "doppler-personal-token"},
	{"dropbox-short-lived-api-token", "dropbox-token"},
	{"duffel-api-token", "duffel-token"},
	{"dynatrace-api-token", "dynatrace-token"},
	{"easypost-api-token", "easypost-api-key"},
	{"easypost-test-api-token", "easypost-api-key"},
	{"facebook-access-token", "facebook-app-token"},
	{"facebook-page-access-token", "facebook-access-token"},
	{"fastly-api-token", "fastly-token"},
	{"flutterwave-encryption-key", "flutterwave-secret-key"},
	{"flyio-access-token", "fly-macaroon fly-token"},
	{"frameio-api-token", "frameio-token"},
	{"gcp-api-key", "google-api-key"},
	{"generic-api-key", "generic-secret"},
	{"github-app-token", "github-installation-token github-user-token"},
	{"github-oauth", "github-oauth-token"},
	{"gitlab-cicd-job-token", "gitlab-job-token"},
	{"gitlab-feature-flag-client-token", "gitlab-feature-flag-token"},
	{"gitlab-incoming-mail-token", "gitlab-mail-token"},
	{"gitlab-kubernetes-agent-token", "gitlab-agent-token"},
	{"gitlab-oauth-app-secret", "gitlab-oauth-secret"},
	{"gitlab-pat-routable", "gitlab-pat"},
	{"gitlab-ptt", "gitlab-trigger-token"},
	{"gitlab-rrt", "gitlab-runner-registration-token"},
	{"gitlab-runner-authentication-token", "gitlab-runner-token"},
	{"gitlab-runner-authentication-token-routable", "gitlab-runner-token"},
	{"grafana-cloud-api-token", "grafana-cloud-token"},
	{"grafana-service-account-token", "grafana-service-token"},
	{"harness-api-key", "harness-token"},
	{"hashicorp-tf-api-token", "terraform-cloud-token"},
	{"heroku-api-key-v2", "heroku-token"},
	{"huggingface-access-token", "huggingface-token"},
	{"huggingface-organization-api-token", "huggingface-organization-token"},
	{"infracost-api-token", "infracost-api-key"},
	{"kubernetes-secret-yaml", "kubernetes-secret"},
	{"mailgun-private-api-token", "mailgun-api-key"},
	{"microsoft-teams-webhook", "teams-webhook"},
	{"new-relic-insert-key", "new-relic-insights-key"},
	{"new-relic-user-api-key", "new-relic-user-key"},
	{"notion-api-token", "notion-token"},
	{"npm-access-token", "npm-token"},
	{"octopus-deploy-api-key", "octopus-api-key"},
	{"okta-access-token", "okta-token"},
	{"openai-api-key", "openai-api-key openai-project-key"},
	{"openshift-user-token", "openshift-token"},
	{"plaid-api-token", "plaid-access-token"},
	{"planetscale-api-token", "planetscale-token"},
	{"postman-api-token", "postman-api-key"},
	{"prefect-api-token", "prefect-api-key"},
	{"pulumi-api-token", "pulumi-token"},
	{"pypi-upload-token", "pypi-token"},
	{"readme-api-token", "readme-api-key"},
	{"rubygems-api-token", "rubygems-api-key"},
	{"scalingo-api-token", "scalingo-token"},
	{"sendgrid-api-token", "sendgrid-api-key"},
	{"sendinblue-api-token", "brevo-api-key"},
	{"sentry-org-token", "sentry-organization-token"},
	{"shippo-api-token", "shippo-token"},
	{"shopify-custom-access-token", "shopify-app-token"},
	{"shopify-private-app-access-token", "shopify-app-token"},
	{"sidekiq-secret", "generic-secret"},
	{"sidekiq-sensitive-url", "url-password"},
	{"slack-config-access-token", "slack-refresh-token"},
	{"slack-config-refresh-token", "slack-refresh-token"},
	{"slack-legacy-bot-token", "slack-bot-token"},
	{"slack-legacy-token", "slack-session-token"},
	{"slack-legacy-workspace-token", "slack-session-token"},
	{"slack-user-token", "slack-legacy-token"},
	{"slack-webhook-url", "slack-webhook"},
	{"snyk-api-token", "snyk-token"},
	{"sonar-api-token", "generic-secret sonarqube-token"},
	{"sourcegraph-access-token", "sourcegraph-token"},
	{"square-access-token", "square-access-token square-oauth-token"},
	{"stripe-access-token", "stripe-restricted-key stripe-secret-key stripe-test-key"},
	{"telegram-bot-api-token", "telegram-bot-token"},
	{"travisci-access-token", "travis-token"},
	{"typeform-api-token", "typeform-token"},
	{"zendesk-secret-key", "zendesk-token"},
}

// names reports whether an id in a user's file means the rule. Ours and gitleaks' ids both count.
func names(id, rule string) bool {
	return id == rule || slices.ContainsFunc(renamedDefaults, func(d defaultRule) bool { return d.id == id && utils.HasField(d.builtIns, rule) })
}

// isDefault reports whether an id means a built-in rule.
func isDefault(id string) bool {
	for rule := range secrets.Rules() {
		if rule == id {
			return true
		}
	}
	return slices.ContainsFunc(renamedDefaults, func(d defaultRule) bool { return d.id == id })
}
