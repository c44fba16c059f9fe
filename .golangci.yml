version: "2"
run:
  build-tags: [hadoop]
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
