PREFIX  ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
BUILD    = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X unskew/internal/command.version=$(VERSION)'

.PHONY: build
build:
	$(BUILD) -o bin/ ./cmd/...
