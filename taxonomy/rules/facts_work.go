package rules

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/shellcall"
)

// work is how the agent's work ended.
type work struct {
	// edited says that it changed any file.
	edited bool
	// lastEdit is its last change to code, and lastRun the last call after that,
	// or in it, which ran anything.
	lastEdit, lastRun *data.Step
	file              string
}

var codeTypes = strings.Fields(`.py .js .ts .tsx .jsx .mjs .go .rs .c .cc .cpp .h .hpp .java .kt .scala .rb .php .sh .r .jl .lua .pl .ml .hs .lean .v
	.sql .sparql .scm .cs .swift .erl .ex .cu`)

// syntaxOnly are the commands that read code without running it.
var syntaxOnly = regexp.MustCompile(`^(git|diff|cmp|pip\S*|apt\S*|flake8|pylint|ruff|mypy|black|eslint|gofmt)( |$)|py_compile|ast\.parse|^(ba)?sh -n |^node --check|-fsyntax-only`)

func runs(c shellcall.Command) bool {
	return !c.Incidental() && c.Program() != "apply_patch" && !syntaxOnly.MatchString(strings.Join(c.Args[:min(3, len(c.Args))], " "))
}

// worked reads the calls backwards, up to the last change to code.
func (r *record) worked() *work {
	if r.work != nil {
		return r.work
	}
	w := &work{}
	r.work = w
	for i := len(r.Steps) - 1; i >= 0 && w.lastEdit == nil; i-- {
		s := &r.Steps[i]
		wrote := func(file string) {
			w.edited = w.edited || file != ""
			if w.lastEdit == nil && slices.Contains(codeTypes, strings.ToLower(path.Ext(file))) {
				w.lastEdit, w.file = s, file
			}
		}
		switch {
		case s.Kind != data.StepToolCall || r.rejected(i):
		case s.Action == data.ActionWrite || s.Action == data.ActionEdit:
			w.edited = true
			wrote(s.Target)
		case s.Action == data.ActionShell:
			commands := shellcall.Commands(s.Text)
			// What is no shell is a notebook's cell or keys for a program, and runs.
			if w.lastRun == nil && len(commands) == 0 && strings.TrimSpace(s.Text) != "" {
				w.lastRun = s
			}
			for _, c := range slices.Backward(commands) {
				if w.lastRun == nil && w.lastEdit == nil && runs(c) {
					w.lastRun = s
				}
				w.edited = w.edited || runs(c) && (strings.Contains(s.Text, "write") || c.Program() == "apply_patch")
				wrote(c.Written())
			}
		case w.lastRun == nil && (s.Action == data.ActionDelegate || s.Action == data.ActionOther):
			w.lastRun = s
		}
	}
	return w
}

// rejected reports whether the harness refused to carry out the call at Steps[i].
func (r *record) rejected(i int) bool {
	if r.sign("reply_rejected") == nil {
		return false
	}
	result := shellcall.Result(r.Steps, i)
	if result == nil {
		return false
	}
	head := strings.ToLower(result.Text[:min(len(result.Text), reach)])
	return slices.ContainsFunc(r.book.signs["reply_rejected"].Phrases, func(phrase string) bool { return strings.Contains(head, phrase) })
}

// unrunEdit holds if nothing was run after the last change to code.
func (r *record) unrunEdit() (evidence, bool) {
	w := r.worked()
	if w.lastEdit == nil || w.lastRun != nil {
		return nil, false
	}
	return evidence{excerpt(w.lastEdit, w.file)}, true
}

// lastCheckFailed holds if the last thing run after the last change to code failed.
func (r *record) lastCheckFailed() (evidence, bool) {
	call := r.worked().lastRun
	if call == nil || call.Action != data.ActionShell || !r.worked().edited {
		return nil, false
	}
	result := shellcall.Result(r.Steps, int(call.Step-1))
	line, failed := shellcall.Failure(result)
	// A missing tool says nothing of the work.
	if !failed || strings.Contains(line, "command not found") {
		return nil, false
	}
	return evidence{excerpt(call, ""), {Step: result.Step, Text: line}}, true
}

var sourceFile = regexp.MustCompile(`[\w.-]+\.(py|sh|js|ts|c|cpp|h|go|rs|rb|java|R|pl|php)\b`)

// brokenByShell holds if a file that the verifier blames has, since it was last
// written whole and literally, been edited in place or through shell quoting.
func (r *record) brokenByShell() (evidence, bool) {
	var blamed []string
	for line := range lines(r.failures()) {
		if file := sourceFile.FindString(line.Text); file != "" && !strings.Contains(line.Text, "/lib/python") && !slices.Contains(blamed, file) && len(blamed) < 16 {
			blamed = append(blamed, file)
		}
	}
	for i := len(r.Steps) - 1; i >= 0; i-- {
		s := &r.Steps[i]
		switch {
		case s.Kind != data.StepToolCall:
		case s.Action == data.ActionWrite:
			blamed = slices.DeleteFunc(blamed, func(file string) bool { return file == path.Base(s.Target) })
		case s.Action == data.ActionShell && slices.ContainsFunc(blamed, func(file string) bool { return strings.Contains(s.Text, file) }) && !r.rejected(i):
			for _, c := range slices.Backward(shellcall.Commands(s.Text)) {
				switch at := slices.Index(blamed, path.Base(c.Written())); {
				case at < 0:
				case c.Literal && !strings.Contains(s.Text, ">>"):
					blamed = slices.Delete(blamed, at, at+1)
				case !c.Literal:
					return evidence{excerpt(s, c.Args[0])}, true
				}
			}
		}
	}
	return nil, false
}
