package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// A Stage is work that shards can share.
type Stage string

// The stages.
const (
	StageIngest Stage = "ingest"
	StageLabel  Stage = "label"
)

const (
	shardsDir = "shards"
	// openRoundFile names the round that has begun and is not yet in the tables.
	openRoundFile = "open"
)

// A Round is one stage, shared by several processes with the same settings.
// Each leaves a result. Results outlive the round, so that one shard can be
// run again without the others.
type Round struct {
	folder *Folder
	stage  Stage
	of     int
	name   string
}

// Round returns the round of so many shards that work from basis.
func (f *Folder) Round(stage Stage, of int, basis string) Round {
	return Round{f, stage, of, fmt.Sprintf("%d-%016x", of, xxh3.HashString(basis))}
}

func (r Round) path(names ...string) string {
	return r.folder.WorkPath(append([]string{shardsDir, string(r.stage)}, names...)...)
}

func (r Round) resultPath(index int) string { return r.path(r.name, strconv.Itoa(index)) }

// Begin opens the round and forgets the shard's earlier result.
func (r Round) Begin(index int) error {
	if err := WriteFile(r.path(openRoundFile), []byte(r.name)); err != nil {
		return err
	}
	return os.RemoveAll(r.resultPath(index))
}

// Finish stores a shard's result.
func (r Round) Finish(index int, result []byte) error { return WriteFile(r.resultPath(index), result) }

// Result reads what a shard finished with.
func (r Round) Result(index int) ([]byte, error) { return os.ReadFile(r.resultPath(index)) }

// Missing lists the shards that have no result.
func (r Round) Missing() (shards []string) {
	for index := 1; index <= r.of; index++ {
		if _, err := os.Stat(r.resultPath(index)); err != nil {
			shards = append(shards, data.Shard{Index: index, Of: r.of}.String())
		}
	}
	return shards
}

// Close records that the tables hold the results of all shards.
func (r Round) Close() error { return os.RemoveAll(r.path(openRoundFile)) }

// DropRounds forgets a stage's shards, once one process has done all of it.
func (f *Folder) DropRounds(stage Stage) error {
	return os.RemoveAll(f.WorkPath(shardsDir, string(stage)))
}

// Complete returns an error that names the missing shards if a stage has an open round.
func (f *Folder) Complete(stage Stage) error {
	r := Round{folder: f, stage: stage}
	name, err := os.ReadFile(r.path(openRoundFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	of, _, _ := strings.Cut(string(name), "-")
	last, _ := data.ParseShard(of + "/" + of)
	r.name, r.of = string(name), last.Of
	if missing := r.Missing(); len(missing) > 0 {
		return fmt.Errorf("%s lacks %s shard %s; run what is missing with the same flags as the rest, or trajstat %[2]s without --shard",
			f.Dir, stage, textio.FirstOf(missing, 20))
	}
	return fmt.Errorf("the %s shards of %s have finished but are not joined; run any one of them again", stage, f.Dir)
}
