package source

import "github.com/zeebo/xxh3"

// Seen remembers keys by their hashes, to tell the records that a log repeats.
type Seen map[uint64]struct{}

// Again reports whether a key was given before. An empty key never was.
func (s Seen) Again(key string) bool {
	if key == "" {
		return false
	}
	before := len(s)
	s[xxh3.HashString(key)] = struct{}{}
	return len(s) == before
}

// minUniqueID is shorter than any ID that a model provider gives a response.
const minUniqueID = 20

// CallKey makes a key for [Thread.ModelCall] of a response's ID. A short one
// comes from a proxy or mock that counts afresh, and holds only in its session.
func CallKey(session, id string) string {
	if id == "" || len(id) >= minUniqueID {
		return id
	}
	return session + "/" + id
}
