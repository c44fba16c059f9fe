# Run by make dist, which sets VERSION and builds libexec/.
version: 2
project_name: unskew

builds:
  - &command
    id: unskew
    main: ./cmd/unskew
    binary: bin/unskew
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    tags: [urfave_cli_no_docs]
    ldflags: ["-s -w -X unskew/internal/cli/command.version={{ .Env.VERSION }}"]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
  - { <<: *command, id: saltmapper, main: ./cmd/saltmapper, binary: bin/saltmapper }
  - { <<: *command, id: sumreducer, main: ./cmd/sumreducer, binary: bin/sumreducer }
  - { <<: *command, id: desaltmapper, main: ./cmd/desaltmapper, binary: bin/desaltmapper }

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files: [README.md, CHANGELOG.md, docs, libexec]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Env.VERSION }}"
