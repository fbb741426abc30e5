package adherence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/internal/shellcall"
)

// A guide is what can be checked of one text of guidance.
type guide struct {
	items    []Item
	warnings []Warning
	terms    map[string]bool
}

// How guidance words its demands.
var (
	insists    = regexp.MustCompile(`(?i)\b(must|always|mandatory|required|be sure to|make sure to)\b`)
	forbids    = regexp.MustCompile(`(?i)\b(never|do not|don't|avoid|must not|instead of|rather than|not use)\b|❌`)
	hedges     = regexp.MustCompile(`(?i)\b(if|unless|when|whenever|optional(ly)?|otherwise|either|or|alternative(ly|s)?|examples?|such as|like|can|may|might|consider|only|option [a-z0-9]|options|troubleshoot\w*|fallback|as needed)\b|\be\.g\.`)
	procedure  = regexp.MustCompile(`(?i)^#+\s*(\*\*)?((step|phase) \d|(steps|procedure|process|workflow|checklist|instructions)\W*$)`)
	checks     = regexp.MustCompile(`(?i)\b(verif|validat|sanity)`)
	numbered   = regexp.MustCompile(`^\d+[.)] `)
	saysRun    = regexp.MustCompile(`(?i)\b(run|execute|rerun|re-run)\W*$`)
	lineNumber = regexp.MustCompile(`(?m)^ *\d+(→|\t|\| )`)
	// placeholder is what guidance leaves for the agent to fill in.
	placeholder = regexp.MustCompile(`<[\w][\w ./|:-]*>|\{\{?[\w.-]+\}\}?|\[[\w -]+\]`)
)

var shellFences = strings.Fields("bash sh shell zsh console terminal shell-session")

// maxItems bounds the items and the warnings kept of one text.
const maxItems = 200

// A reader goes through guidance line by line.
type reader struct {
	guide
	// headings holds the current heading at each level.
	headings [7]string
	// lead is the last line of prose, which introduces the code after it, and
	// parent the last one that was not indented.
	lead, parent string
}

// WithoutLineNumbers undoes the numbering that tools add to a file that they show.
func WithoutLineNumbers(text string) string {
	if len(lineNumber.FindAllStringIndex(text[:min(len(text), 400)], 3)) == 3 {
		return lineNumber.ReplaceAllString(text, "")
	}
	return text
}

func read(text string) *guide {
	text = WithoutLineNumbers(text)
	r := reader{guide: guide{terms: map[string]bool{}}}
	var fence, language string
	var code []string
	for raw := range strings.Lines(text) {
		line := strings.TrimSpace(raw)
		switch marks := line[:len(line)-len(strings.TrimLeft(line, "`~"))]; {
		case fence == "" && len(marks) >= 3:
			fence, language, code = marks, strings.ToLower(strings.TrimSpace(line[len(marks):])), nil
		case fence != "" && marks == line && strings.HasPrefix(line, fence):
			r.block(language, code)
			fence = ""
		case fence != "":
			code = append(code, line)
		case line != "":
			r.prose(line, raw[0] == ' ' || raw[0] == '\t')
		}
	}
	if fence != "" {
		r.block(language, code)
	}
	return &r.guide
}

func (r *reader) prose(line string, indented bool) {
	if level := len(line) - len(strings.TrimLeft(line, "#")); level > 0 && level < len(r.headings) {
		r.headings[level], r.lead, r.parent = line, "", ""
		clear(r.headings[level+1:])
		return
	}
	if !indented {
		r.parent = ""
	}
	r.lead = line
	if !strings.HasPrefix(line, "Base directory for this skill") && !strings.HasPrefix(line, "ARGUMENTS:") {
		r.collect(line)
	}
	pieces := strings.Split(line, "`")
	for i := 1; i < min(len(pieces)-1, maxItems); i += 2 {
		before := strings.Join(pieces[:i], "`")
		clause := before[strings.LastIndex(before, ". ")+1:]
		if at := forbids.FindStringIndex(clause); at != nil && !remedy.MatchString(clause[at[1]:]) {
			r.warn(pieces[i], line)
		} else if !strings.HasPrefix(line, "|") {
			r.commands(pieces[i], line, saysRun.MatchString(before), r.required(line))
		}
	}
	if !indented {
		r.parent = line
	}
}

// remedy ends a prohibition: the code after it is what to do instead.
var remedy = regexp.MustCompile(`(?i)[;—–:)]|\b(without|before|until|unless|forget|skip)\b|(,|-|\band)\s+(\w+ )?(use|run|prefer|call)\b`)

func (r *reader) block(language string, lines []string) {
	shell := slices.Contains(shellFences, language)
	warned := forbids.MatchString(r.lead) && !remedy.MatchString(strings.TrimSuffix(r.lead, ":"))
	required := r.required(r.lead)
	comment := ""
	for line := range strings.SplitSeq(strings.ReplaceAll(strings.Join(lines, "\n"), "\\\n", " "), "\n") {
		r.collect(line)
		switch line = strings.TrimPrefix(line, "$ "); {
		case strings.HasPrefix(line, "#"):
			comment = line
		case line == "" || !shell && language != "":
		case warned || wrongWay.MatchString(comment):
			r.warn(line, line)
		default:
			_, remark, _ := strings.Cut(line, " #")
			r.commands(line, line, shell && strings.HasPrefix(line, "./"), required && !hedges.MatchString(comment+remark))
			// What follows is text or a branch, and no longer a plain list of commands.
			if strings.Contains(line, "<<") || strings.Count(line, `"`)%2 == 1 {
				language, shell = "text", false
			}
			required = required && !branches.MatchString(line)
		}
	}
}

var (
	wrongWay = regexp.MustCompile(`(?i)\b(wrong|bad|never|don't|do not|avoid)\b|❌`)
	branches = regexp.MustCompile(`^(if|case|for|while)\b`)
)

// required reports whether a line of prose makes its code, or the code after it, a duty.
func (r *reader) required(line string) bool {
	words := strings.Split(line, "`")
	for i := 1; i < len(words); i += 2 {
		words[i] = ""
	}
	line = strings.Join(words, " ")
	if hedges.MatchString(line) || hedges.MatchString(r.parent) || slices.ContainsFunc(r.headings[2:], hedges.MatchString) {
		return false
	}
	step := slices.ContainsFunc(r.headings[:], procedure.MatchString)
	return insists.MatchString(line) || insists.MatchString(strings.Join(r.headings[2:], " ")) ||
		step && !strings.HasPrefix(line, "- ") || numbered.MatchString(line) && strings.Contains(strings.ToLower(line), "run ")
}

// commands adds the items in a piece of code. Unless told says that it is a
// command, only known programs and scripts count.
func (r *reader) commands(code, line string, told, required bool) {
	if !told && !strings.Contains(code, " ") {
		return
	}
	for _, c := range shellcall.Commands(placeholder.ReplaceAllString(code, "$$X")) {
		name, kind := nameOf(c)
		if name == "" || c.Filter || !told && kind != Script && !isCommandLine(c) {
			continue
		}
		if checkName.MatchString(name) || kind == Script && checks.MatchString(r.lead) {
			kind = Check
		}
		duty := required && !setUp.MatchString(name) && !strings.Contains(code, "||")
		if i := slices.IndexFunc(r.items, func(item Item) bool { return item.Name == name }); i < 0 && len(r.items) < maxItems {
			r.items = append(r.items, Item{Kind: kind, Name: name, Line: line, Required: duty, Status: Skipped})
		} else if i >= 0 && duty && !r.items[i].Required {
			r.items[i].Line, r.items[i].Required = line, true
		}
	}
}

func (r *reader) warn(code, line string) {
	distinct := strings.ContainsAny(code, " _(=") || strings.HasPrefix(code, "--")
	if distinct && len(code) >= 6 && len(r.warnings) < maxItems {
		r.warnings = append(r.warnings, Warning{Code: code, Line: line})
	}
}

func (r *reader) collect(line string) {
	for term := range terms(line) {
		if !commonplace[term] {
			r.terms[term] = true
		}
	}
}
