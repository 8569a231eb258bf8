# `make dist` builds the archives without publishing them.
version: 2
project_name: hookrail

builds:
  - &build
    id: hookctl
    main: ./cmd/hookctl
    binary: hookctl
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/hookrail/hookrail/pkg/utils.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - {<<: *build, id: approve-once, main: ./cmd/approve-once, binary: approve-once}
  - {<<: *build, id: bash-allow, main: ./cmd/bash-allow, binary: bash-allow}
  - {<<: *build, id: bash-block, main: ./cmd/bash-block, binary: bash-block}
  - {<<: *build, id: file-format, main: ./cmd/file-format, binary: file-format}
  - {<<: *build, id: hook-chain, main: ./cmd/hook-chain, binary: hook-chain}
  - {<<: *build, id: llm-judge, main: ./cmd/llm-judge, binary: llm-judge}
  - {<<: *build, id: path-guard, main: ./cmd/path-guard, binary: path-guard}
  - {<<: *build, id: secret-scan, main: ./cmd/secret-scan, binary: secret-scan}
  - {<<: *build, id: session-guide, main: ./cmd/session-guide, binary: session-guide}
  - {<<: *build, id: stop-gate, main: ./cmd/stop-gate, binary: stop-gate}
  - {<<: *build, id: tool-guard, main: ./cmd/tool-guard, binary: tool-guard}
  - {<<: *build, id: work-save, main: ./cmd/work-save, binary: work-save}

archives:
  - formats: [tar.gz]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    files: [LICENSE, "*.md", docs/*.md]

checksum:
  name_template: checksums.txt

release:
  extra_files: [{glob: install.sh}]

snapshot:
  version_template: '{{ envOrDefault "HOOKRAIL_VERSION" .Version }}'

changelog:
  disable: true
