// Package source is what a format's reader is written against: how it claims
// files, how it opens them, and where it puts what it finds.
package source

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A Format recognises and reads one kind of input. It sets ClaimDir, ClaimFile
// or both, and one of Read and ReadLog.
type Format struct {
	// Name fills the format column of trials.
	Name string
	// Looks says in a few words what is recognised, for the message that
	// nothing usable was found.
	Looks string

	// ClaimDir reports whether a folder, with everything below it, is one input.
	// It is asked about every folder, so it should look at names before content.
	ClaimDir func(dir *Dir) bool
	// ClaimFile reports whether a file outside any claimed folder has this format.
	ClaimFile func(file *Head) (Identity, bool)
	// LastResort makes ClaimFile apply only to files that the user named, or
	// when no other format found anything.
	LastResort bool

	// Read records any number of trials from an input. An error becomes a
	// problem; trials already ended are kept.
	Read func(in *Input) error
	// ReadLog records the transcript of one session, which may be spread over
	// several files. It serves both a log on its own and one that a harness
	// passes to [Input.ReadLogs], so it fills only the empty fields of rec.Trial.
	ReadLog func(in *Input, files []File, rec *Recorder) error
}

// Identity ties together the files of one session. Files of one format are
// read as one input when they share a Session, or when the Parent of one is
// the Session of another. A file with no Session is read alone.
type Identity struct {
	Session, Parent string
	// Started, if known, puts the files of a session in order.
	Started data.Time
}

// A File is a file that a format claimed.
type File struct {
	Path string
	Size int64
	Identity
}

// A Dir is a folder offered to [Format.ClaimDir].
type Dir struct {
	Path string
	// Entries are sorted by name.
	Entries []fs.DirEntry
}

// Has reports whether the folder holds a file or folder of that name.
func (d *Dir) Has(name string) bool {
	_, found := slices.BinarySearchFunc(d.Entries, name, func(e fs.DirEntry, name string) int {
		return strings.Compare(e.Name(), name)
	})
	return found
}
