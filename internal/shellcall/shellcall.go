// Package shellcall says what a shell call of an agent ran and whether it
// failed. It parses and never runs.
package shellcall

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for each part that only running would tell.
const Unknown = "$"

// maxScript bounds what is parsed, and with it the parser's depth.
const maxScript = 128 << 10

// A Command is one simple command of a script.
type Command struct {
	// Args start with the program, past any wrapper such as sudo or timeout.
	Args []string
	// Output is the file that its standard output is written or appended to.
	Output string
	// Literal says that its input is a here-document in which nothing expands.
	Literal bool
	// Filter says that it reads a pipe.
	Filter bool
}

// wrappers run the command that follows their own options.
var wrappers = strings.Fields("sudo env time timeout nohup setsid exec nice xargs npx bunx uvx")

// runners wrap the command that follows their word "run".
var runners = strings.Fields("uv poetry pipenv conda pdm")

// scripted finds the commands in Codex's JavaScript form of a call.
var scripted = regexp.MustCompile(`\bcmd"?:\s*("(?:[^"\\]|\\.)*")`)

// Commands lists the commands of a script in order, up to the first statement
// that does not parse. Quoted text and here-documents hold none.
func Commands(script string) []Command {
	if !strings.Contains(script, "tools.exec_command(") {
		return parse(script, 0)
	}
	var commands []Command
	for _, match := range scripted.FindAllStringSubmatch(script, -1) {
		line, _ := strconv.Unquote(match[1])
		commands = append(commands, parse(line, 0)...)
	}
	return commands
}

func parse(script string, depth int) (commands []Command) {
	if len(script) > maxScript || depth > 2 {
		return nil
	}
	filters := map[*syntax.Stmt]bool{}
	visit := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			filters[node.Y] = node.Op == syntax.Pipe || node.Op == syntax.PipeAll
		case *syntax.Stmt:
			c := command(node)
			if c.Filter = filters[node]; len(c.Args) > 2 && strings.HasSuffix(c.Program(), "sh") && (c.Args[1] == "-c" || c.Args[1] == "-lc") {
				commands = append(commands, parse(c.Args[2], depth+1)...)
			} else if len(c.Args) > 0 {
				commands = append(commands, c)
			}
		}
		return true
	}
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		if err == nil {
			syntax.Walk(stmt, visit)
		}
	}
	return commands
}

func command(stmt *syntax.Stmt) (c Command) {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return c
	}
	for _, arg := range call.Args {
		c.Args = append(c.Args, word(arg.Parts))
	}
	c.Args = unwrap(c.Args)
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
			if file := word(r.Word.Parts); (r.N == nil || r.N.Value == "1") && !strings.HasPrefix(file, "/dev/") {
				c.Output = file
			}
		case syntax.Hdoc, syntax.DashHdoc:
			c.Literal = r.Word.Lit() == "" || strings.HasPrefix(r.Word.Lit(), `\`)
		}
	}
	return c
}

func unwrap(args []string) []string {
	for len(args) > 1 {
		switch name := path.Base(args[0]); {
		case slices.Contains(runners, name) && args[1] == "run":
			args = args[2:]
		case slices.Contains(wrappers, name):
			args = args[1:]
		default:
			return args
		}
		for len(args) > 1 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=") || strings.Trim(args[0], "0123456789.smh") == "" && args[0] != "sh" && args[0] != "ssh") {
			if args[0] == "--with" || args[0] == "-u" || args[0] == "-n" {
				args = args[1:]
			}
			args = args[1:]
		}
	}
	return args
}

func word(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += word(part.Parts)
		default:
			text += Unknown
		}
		if len(text) > 4<<10 && len(parts) > 64 {
			break
		}
	}
	return text
}

// Program is the command's name without its folder, and for Python and pip
// without a version.
func (c Command) Program() string {
	name := path.Base(c.Args[0])
	if bare := strings.TrimRight(name, "0123456789."); bare == "python" || bare == "pip" {
		return bare
	}
	return name
}

// InPlace reports whether the command edits its files with sed, perl or awk.
func (c Command) InPlace() bool {
	name := c.Program()
	return (name == "sed" || name == "perl" || name == "awk") && slices.ContainsFunc(c.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "--in-place") || slices.Contains([]string{"-pi", "-0pi", "-Ei", "-ri", "-ni"}, arg) || strings.HasPrefix(arg, "-i")
	})
}

// Written is the file that the command writes or edits, where its line shows one.
func (c Command) Written() string {
	if len(c.Args) > 1 && (c.InPlace() || c.Program() == "tee") {
		return c.Args[len(c.Args)-1]
	}
	return c.Output
}

// incidental programs move about, look and tidy up.
var incidental = strings.Fields(`[ [[ : awk basename cat cd chmod chown clear cp cut date df dirname du echo exit export false file find grep
	head hexdump less ln ls md5sum mkdir more mv nl od popd printf ps pushd pwd read realpath rg rm rmdir sed set sha256sum sleep sort source stat
	tail tee test touch tr tree true type uniq unset wait wc which xxd command .`)

// Incidental reports whether the command only moves about, looks at files or
// shuffles them, as any piece of work does.
func (c Command) Incidental() bool { return slices.Contains(incidental, c.Program()) }
