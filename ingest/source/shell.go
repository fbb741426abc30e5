package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/trajstat/trajstat/internal/jsonio"
)

// access is what a tool call does to a file.
type access int

const (
	reads access = iota // shows it to the model
	runs
	writes
)

// A touch is one access to one file.
type touch struct {
	access access
	path   string
}

// maxScript bounds what is parsed as shell, and with it the parser's depth.
const maxScript = 128 << 10

// What programs do to the files that they are given. Any other program, such
// as ls, find, grep, diff or git, does nothing that counts.
var (
	viewers      = strings.Fields("cat head tail sed nl less more bat batcat get-content gc")
	interpreters = strings.Fields("python bash sh zsh source . node bun deno tsx ts-node ruby perl php rscript julia lua pwsh")
	// wrappers run the command that follows their own options.
	wrappers = strings.Fields("sudo env time timeout nohup exec command nice uv poetry pipenv npx run")
)

// sedSearch is a script with which sed only counts lines, or prints those that match.
var sedSearch = regexp.MustCompile(`^(?:\$=|/[^/]+/p|s/.*/p)$`)

// scriptedCommand finds the commands in Codex's JavaScript form of a call.
var scriptedCommand = regexp.MustCompile(`\bcmd"?:\s*("(?:[^"\\]|\\.)*")`)

// A shell follows a command line far enough to tell which files it touches.
type shell struct {
	dir     string
	vars    map[string]string
	depth   int // of shells started by shells
	touches []touch
}

// shellTouches lists the files that a command line, run in dir, reads, runs and
// writes, and returns the folder in which it ends.
func shellTouches(script, dir string) ([]touch, string) {
	sh := shell{dir: dir, vars: map[string]string{}}
	if !strings.Contains(script, "tools.exec_command(") {
		sh.script(script, true)
		return sh.touches, sh.dir
	}
	for _, match := range scriptedCommand.FindAllStringSubmatch(script, -1) {
		command, _ := jsonio.String(jsonio.Raw(match[1]))
		sh.script(command, true)
	}
	return sh.touches, sh.dir
}

// script takes the statements up to the first that does not parse. shown says
// whether their output reaches the model.
func (sh *shell) script(text string, shown bool) {
	if len(text) > maxScript || sh.depth > 2 {
		return
	}
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err == nil {
			sh.statement(stmt, shown)
		}
	}
}

func (sh *shell) statement(stmt *syntax.Stmt, shown bool) {
	for _, r := range stmt.Redirs {
		toFile := r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll || r.Op == syntax.AppAll
		if toFile && (r.N == nil || r.N.Value == "1") {
			sh.touch(writes, sh.word(r.Word.Parts))
			shown = false
		}
	}
	syntax.Walk(stmt, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if node != stmt {
				sh.statement(node, shown)
			}
			return node == stmt
		case *syntax.BinaryCmd:
			piped := node.Op == syntax.Pipe || node.Op == syntax.PipeAll
			sh.statement(node.X, shown && (!piped || sh.passesOn(node.Y)))
			sh.statement(node.Y, shown)
			return false
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				sh.vars[node.Name.Value] = sh.word(node.Value.Parts)
			}
		case *syntax.CallExpr:
			sh.command(sh.words(node), shown)
		case *syntax.Word: // what a substitution prints goes to the command, not the model
			return false
		}
		return true
	})
}

// passesOn reports whether a stage of a pipeline shows what it is fed.
func (sh *shell) passesOn(stage *syntax.Stmt) bool {
	call, ok := stage.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && len(stage.Redirs) == 0 && slices.Contains(viewers, program(sh.word(call.Args[0].Parts)))
}

func (sh *shell) command(args []string, shown bool) {
	for len(args) > 0 && (slices.Contains(wrappers, program(args[0])) || isOption(args[0])) {
		if args[0] == "--with" && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	name, operands := program(args[0]), slices.DeleteFunc(slices.Clone(args[1:]), isOption)
	inPlace := (name == "sed" || name == "perl") && slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "-pi") || strings.HasPrefix(arg, "--in-place")
	})
	switch {
	case name == "cd" && len(operands) > 0:
		sh.dir = resolve(sh.dir, operands[0])
	case strings.HasSuffix(name, "sh") && len(args) > 2 && (args[1] == "-c" || args[1] == "-lc"):
		inner := shell{dir: sh.dir, vars: map[string]string{}, depth: sh.depth + 1}
		inner.script(args[2], shown)
		sh.touches = append(sh.touches, inner.touches...)
	case inPlace || name == "tee":
		sh.touch(writes, operands...)
	case slices.Contains(viewers, name):
		if shown && (name != "sed" || !slices.ContainsFunc(args, sedSearch.MatchString)) {
			sh.touch(reads, operands...)
		}
	case slices.Contains(interpreters, name):
		if len(operands) > 0 && !slices.Contains([]string{"-c", "-e", "-m", "-"}, args[1]) {
			sh.touch(runs, operands[0])
		}
	case strings.Contains(args[0], "/"):
		sh.touch(runs, args[0])
	}
}

// program is a command's name without its folder and version.
func program(word string) string {
	name := strings.ToLower(path.Base(word))
	if strings.HasPrefix(name, "python") {
		return "python"
	}
	return name
}

// isOption reports whether a word is a flag, a setting or a count, and so no file.
func isOption(word string) bool {
	return strings.HasPrefix(word, "-") || strings.Contains(word, "=") || strings.Trim(word, "0123456789,+$psm") == ""
}

func (sh *shell) touch(how access, files ...string) {
	for _, file := range files {
		sh.touches = append(sh.touches, touch{how, resolve(sh.dir, file)})
	}
}

func (sh *shell) words(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = sh.word(arg.Parts)
	}
	return words
}

var unescaper = strings.NewReplacer(`\ `, " ", `\"`, `"`)

// word spells out a word, with "$" for each part that only running would tell.
func (sh *shell) word(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		text := "$"
		switch part := part.(type) {
		case *syntax.Lit:
			text = unescaper.Replace(part.Value)
		case *syntax.SglQuoted:
			text = part.Value
		case *syntax.DblQuoted:
			text = sh.word(part.Parts)
		case *syntax.ParamExp:
			if part.Param != nil && sh.vars[part.Param.Value] != "" && b.Len() < maxPath {
				text = sh.vars[part.Param.Value]
			}
		}
		b.WriteString(text)
	}
	return b.String()
}

// maxPath bounds the paths that are followed.
const maxPath = 4 << 10

// resolve joins a file to the folder that it is relative to, with slashes.
func resolve(dir, file string) string {
	if len(file) > maxPath {
		return ""
	}
	file = strings.ReplaceAll(file, `\`, "/")
	if file == "" || strings.ContainsAny(file[:1], "/~$") || strings.Index(file, ":/") == 1 || len(dir) > maxPath {
		return path.Clean(file)
	}
	return path.Join(strings.ReplaceAll(dir, `\`, "/"), file)
}
