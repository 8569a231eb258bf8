VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS := -s -w -X github.com/hookrail/hookrail/pkg/utils.version=$(VERSION)

.PHONY: help build test

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build static binaries into bin/
	scripts/build bin '$(LDFLAGS)' ./cmd/...

test: ## Run the tests
	go test ./...

.PHONY: lint e2e bench bench-client accuracy

lint: ## Run go vet and the pinned golangci-lint
	go vet -tags e2e ./...
	lint=$$(scripts/tool golangci-lint) && "$$lint" run --allow-parallel-runners

e2e: build ## Drive the real clients against loopback mocks (needs npm, and Node 22 or micromamba); RUN=regexp picks tests
	go test -tags e2e -count=1 -timeout 30m -run '$(RUN)' ./e2e

bench: build ## Time whole processes against an empty Go program; RUN=regexp picks cases
	scripts/build .tools/bench '$(LDFLAGS)' ./bench/...
	@.tools/bench/bench -run '$(RUN)'
	@[ -n '$(RUN)' ] || $(MAKE) --no-print-directory bench-client

bench-client: build ## Time what the hooks add to one call in the real Claude Code (needs npm)
	@scripts/build .tools/bench '$(LDFLAGS)' ./bench/empty
	@cd e2e && go test -tags e2e -count=1 -run '^TestCostInTheClient$$' -cost

accuracy: ## Score the guards on the labelled cases; CASES=glob picks files, BIN=folder other binaries
	@cd accuracy && go test -figures $(if $(CASES),-cases '$(CASES)') $(if $(BIN),-bin '$(BIN)')

PREFIX ?= ~/.local

.PHONY: install-user uninstall-user dist plugin

# What the user typed reaches hookctl through the environment, so neither make nor the shell reads it as code.
unexport CMD
install-user: export HOOKRAIL_CMD = $(value CMD)
install-user: export HOOKRAIL_PREFIX = $(PREFIX)
install-user uninstall-user: TARGET = $(if $(SCOPE),--scope '$(SCOPE)') $(if $(CLIENT),--client '$(CLIENT)')
install-user: build ## Install and register the hooks; CMD='git push' also blocks that, WITH=bash-allow adds a hook
	@[ -z "$$HOOKRAIL_CMD" ] || bin/hookctl add --dry-run $(TARGET) bash-block -cmd "$$HOOKRAIL_CMD" >/dev/null
	@bin/hookctl install --prefix "$$HOOKRAIL_PREFIX" $(TARGET) $(foreach hooks,$(WITH),--with '$(hooks)')
	@[ -z "$$HOOKRAIL_CMD" ] || { echo; bin/hookctl add $(TARGET) bash-block -cmd "$$HOOKRAIL_CMD"; }

uninstall-user: ## Remove what install-user and hookctl installed
	@go run ./cmd/hookctl uninstall $(TARGET)

RELEASE_URL ?= https://github.com/hookrail/hookrail/releases/download/$(VERSION)

dist: ## Build archives for Linux and macOS, with checksums, the install script and a Homebrew formula, into dist/
	goreleaser=$$(scripts/tool goreleaser) && HOOKRAIL_VERSION='$(VERSION)' "$$goreleaser" release --snapshot --clean
	cp install.sh dist/
	scripts/formula dist/checksums.txt '$(RELEASE_URL)' >dist/hookrail.rb

plugin: ## Build the Claude Code plugin and its marketplace into build/plugin/
	VERSION='$(VERSION)' BUILD_LDFLAGS='$(LDFLAGS)' scripts/plugin

.PHONY: compare-scanners

compare-scanners: build ## Compare what secret-scan, gitleaks and betterleaks find (needs npm)
	@go run ./bench/scanners
