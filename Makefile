export CGO_ENABLED = 0

GOLANGCI_LINT ?= golangci-lint

.PHONY: build demo test test-corpus test-race test-live test-browser lint bench clean

build:
	go build -o bin/trajstat ./cmd/trajstat

demo: build
	bin/trajstat demo

test:
	TRAJSTAT_CORPUS= go test ./...

test-corpus:
	@test -d "$(TRAJSTAT_CORPUS)" || { echo "Set TRAJSTAT_CORPUS to the unpacked corpus." >&2; exit 2; }
	go test -count=1 -run Corpus ./...

test-race:
	CGO_ENABLED=1 TRAJSTAT_CORPUS= go test -race -short ./...

test-live:
	test/live/run

test-browser:
	cd test/browser && go test -count=1 ./...

lint:
	$(GOLANGCI_LINT) run ./...
	go vet ./...

bench: build
	test/bench/run

clean:
	rm -rf bin trajstat-demo
