export CGO_ENABLED = 0

GOLANGCI_LINT ?= golangci-lint

.PHONY: build demo test test-corpus test-race test-live test-browser test-interop test-faults fuzz cross lint bench clean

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

test-interop: build
	test/python test/interop/interop.py

test-faults:
	go test -count=1 -timeout 1h -run Killed ./cmd/trajstat -kills 200

fuzz:
	test/fuzz/run

cross:
	GOOS=darwin GOARCH=arm64 go build -o bin/darwin/ ./cmd/trajstat
	GOOS=windows GOARCH=amd64 go build -o bin/windows/ ./cmd/trajstat

lint:
	$(GOLANGCI_LINT) run ./...
	go vet ./...

bench: build
	test/bench/run

clean:
	rm -rf bin trajstat-demo
