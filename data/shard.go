package data

import (
	"errors"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"
)

// maxShards bounds the processes that share a stage.
const maxShards = 10_000

// A Shard is one process's share of a stage. The zero Shard is all of it.
type Shard struct {
	// Index counts from 1 to Of.
	Index, Of int
}

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(i)
	of, ofErr := strconv.Atoi(n)
	if errors.Join(indexErr, ofErr) != nil || index < 1 || index > of || of > maxShards {
		return Shard{}, fmt.Errorf("want I/N, with I from 1 to N and N at most %d", maxShards)
	}
	return Shard{index, of}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// Whole reports whether the work is not shared.
func (s Shard) Whole() bool { return s.Of == 0 }

// Has reports whether the work with this key is the shard's. Every key is just one shard's.
func (s Shard) Has(key string) bool {
	if s.Whole() {
		return true
	}
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(key))
	// The lowest bits of FNV depend on few of the key's.
	return int(sum.Sum64()>>16%uint64(s.Of)) == s.Index-1
}
