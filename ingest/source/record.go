package source

import (
	"strings"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/secret"
)

// A Record is a trial as its reader left it, before merging gives it an arm
// and an outcome.
//
// Two records with one trial ID are one run stored twice, unless they differ
// in task, stated arm, agent, model or reward; then both stay, with qualified
// IDs. Of a run stored twice, the record that is scored or has more steps stands.
type Record struct {
	// Trial.Arm is the arm that the input itself states, in any spelling.
	Trial data.Trial
	// Hints are names from the record, such as its data set or task folder,
	// that are searched for an arm and factors before the path is.
	Hints []string
	// SkillsGiven says that the harness itself handed the agent skills. False
	// proves nothing, since skills can also come with the task.
	SkillsGiven bool
	// Fingerprint, if set, makes records with the same one count once even
	// under different IDs.
	Fingerprint string
	// LocalID says that another file may give the same ID to another run.
	LocalID bool
	// Row identifies a table's row by its own ID and its conditions. Rows that
	// differ in it are never one run. It is zero for other records.
	Row uint64
	// Scope names the collection that the task's name comes from, and Prompt
	// what the task asks. Where both differ, one name is two tasks.
	Scope, Prompt string
	// Keyed are the trial's calls that another trial might repeat.
	Keyed []KeyedCall
}

// A KeyedCall is a model call with an identity that holds across files.
type KeyedCall struct {
	Key uint64
	// Index is the call's place among all calls of its trial.
	Index int32
}

// Clean makes text fit to store: valid UTF-8, with secrets masked.
func Clean(s string) string {
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	return secret.Mask(s)
}
