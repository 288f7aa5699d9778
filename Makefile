VERSION ?= $(shell git describe --tags --match 'v*.*.*' --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build test test-action lint generate dist image clean

# Build bin/flaketriage.
build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-X main.version=$(VERSION)' -o bin/ ./cmd/flaketriage

# Run the tests, and list those that were skipped for want of a program.
test:
	@bash .ci/test

# Run the example workflows under act, against the fake GitHub. Fails where act is missing.
test-action:
	PATH="$$(bash .ci/tools):$$PATH" REQUIRE_ACT=1 go test -count=1 -v -run UnderAct ./scripts

lint:
	bash .ci/lint

# Rewrite the golden files, the schemas and the generated parts of the docs.
generate:
	UPDATE_GOLDEN=1 go test ./...

# Build the release archives and their checksums in dist/.
dist:
	bash scripts/dist.sh '$(VERSION)' dist $(PLATFORMS)

image:
	docker build --build-arg VERSION='$(VERSION)' --tag flaketriage .

clean:
	rm -rf bin dist
