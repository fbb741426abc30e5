package adherence

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/internal/shellcall"
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var (
	interpreters = set("python bash sh zsh node bun deno tsx ts-node ruby perl php Rscript julia lua pwsh")
	scriptTypes  = set(".py .sh .js .mjs .cjs .ts .rb .pl .php .R .jl .lua .ps1")
	// toolkits are the programs whose next word says what they do.
	toolkits = set(`apt apt-get aws az brew bun cargo conda docker dotnet gcloud gh git go gradle gradlew helm just kubectl lake make mise mvn mvnw npm
		pip pnpm poetry systemctl terraform uv yarn`)
	// nested are the subcommands that have subcommands of their own.
	nested = set("run pr issue release repo compose mod worktree stash")
	// programs are others that are surely commands, though guidance shows them with no option.
	programs = set("pytest ruff mypy eslint tsc jest curl wget ffmpeg ffprobe pandoc pdftotext soffice sqlite3 jq gcc javac")

	plainWord = regexp.MustCompile(`^[a-z][a-z0-9:_-]*$`)
	checkName = regexp.MustCompile(`(?i)(^|[ _:-]|py|unit)(tests?|check|lint|vet|verify|validate|typecheck)($|[ _.:-])|^(ruff|mypy|eslint|tsc|jest)`)
	setUp     = regexp.MustCompile(`\b(install|venv)\b|^(apt|apt-get|brew|pip)\b`)
)

// nameOf reduces a command to what stays the same whatever it is run on. A
// command that could be part of any work has no name.
func nameOf(c shellcall.Command) (string, Kind) {
	program, args := c.Program(), c.Args[1:]
	if program == "python" && len(args) > 1 && args[0] == "-m" {
		return nameOf(shellcall.Command{Args: args[1:]})
	}
	if interpreters[program] {
		i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") || arg == "-c" || arg == "-e" || arg == "-" })
		if i >= 0 && scriptTypes[path.Ext(args[i])] {
			program = path.Base(args[i])
		} else if !toolkits[program] {
			return "", Command
		}
	}
	switch {
	case strings.Contains(program, shellcall.Unknown) || c.Incidental():
		return "", Command
	case scriptTypes[path.Ext(program)]:
		return program, Script
	case !plainWord.MatchString(program):
		return "", Command
	}
	for depth := 0; toolkits[c.Program()] && len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case depth == 0 && len(args) > 1 && (arg == "-C" || arg == "-c" || arg == "-R" || arg == "-f"):
			args = args[1:]
		case depth == 0 && strings.HasPrefix(arg, "-"):
		case !plainWord.MatchString(arg):
			return program, Command
		default:
			if program, depth = program+" "+arg, depth+1; depth > 1 || !nested[arg] || program == "go run" || program == "docker run" {
				return program, Command
			}
		}
	}
	return program, Command
}

// isCommandLine tells a command from other code and from words.
func isCommandLine(c shellcall.Command) bool {
	name := c.Program()
	return toolkits[name] || programs[name] || interpreters[name] || slices.ContainsFunc(c.Args[1:], option.MatchString) && !slices.Contains(c.Args, "=")
}

var option = regexp.MustCompile(`^--?[a-zA-Z]`)

// commonplace terms are written with or without guidance.
var commonplace = set(`read_csv to_csv read_excel DataFrame ValueError TypeError KeyError ImportError RuntimeError FileNotFoundError exist_ok
	file_path output_path input_path output_file input_file output_dir input_dir reset_index sort_values ensure_ascii capture_output to_dict
	node_modules GitHub JavaScript TypeScript TodoWrite AskUserQuestion readFileSync writeFileSync toString forEach`)

// Classes of byte in a term.
const (
	lower = 1 << iota
	upper
	digit
	joiner
)

var classes = func() (table [256]uint8) {
	for c := range byte(26) {
		table['a'+c], table['A'+c], table['0'+c%10] = lower, upper, digit
	}
	table['_'] = joiner
	return table
}()

// terms yields the words of a text that no one writes by chance: names in
// snake or camel case, and decimals with three significant digits.
func terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i++ {
			start, seen, hump := i, uint8(0), false
			for ; i < len(text); i++ {
				class := classes[text[i]]
				if class == 0 && (text[i] != '.' || seen != digit || i+1 == len(text) || classes[text[i+1]] != digit) {
					break
				}
				hump = hump || class == upper && seen&lower != 0
				seen |= class
			}
			word := text[start:i]
			name := len(word) >= 7 && (hump || seen&joiner != 0) && word[0] != '_' && classes[word[0]] != digit
			constant := seen == digit && strings.Count(word, ".") == 1 && len(strings.Trim(strings.Replace(word, ".", "", 1), "0")) >= 3
			if (name || constant) && !yield(word) {
				return
			}
		}
	}
}
