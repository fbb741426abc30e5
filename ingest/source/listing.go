package source

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/internal/jsonio"
)

// ClaudeListing opens the list of skills as Claude Code shows it to the model.
const ClaudeListing = "The following skills are available for use with the Skill tool:\n\n"

// CodexListing opens the list of skills as Codex shows it.
const CodexListing = "## Skills\n"

// claudeBuiltins ship with some version of Claude Code. Its logs do not mark
// them, so a skill of one of these names is taken for built-in until it is
// loaded from a user's folder.
var claudeBuiltins = strings.Fields(`artifact-design batch claude-api claude-developer-platform claude-in-chrome code-review debug deep-research
	design-sync fewer-permission-prompts init insights keybindings-help less-permission-prompts loop pr-comments review run
	run-skill-generator schedule security-review simplify statusline team-onboarding update-config verify`)

// An offer is one entry of a listing.
type offer struct {
	Name, Description, Location string
	builtin                     bool
}

// listingForms are the ways in which agents list skills. parse is given the
// text after the marker, and reports false if that is no listing after all.
var listingForms = []struct {
	marker string
	parse  func(text string) ([]offer, bool)
}{
	{strings.TrimSpace(ClaudeListing), claudeOffers},
	{CodexListing, codexOffers},
	{"<available_skills>", xmlOffers},
	{"available_skills:\n", jsonOffers},
}

// claudeOffers reads lines of "- name: description", or of the name alone.
// A description may run on over more lines.
func claudeOffers(text string) ([]offer, bool) {
	text, _, _ = strings.Cut(text, "</system-reminder>")
	var offers []offer
	for line := range strings.Lines(text) {
		entry, dashed := strings.CutPrefix(strings.TrimRight(line, " \r\n"), "- ")
		name, description, _ := strings.Cut(entry, ": ")
		name, _, _ = strings.Cut(strings.TrimSuffix(name, ":"), " (") // "name (alias)"
		if dashed && name != "" && !strings.ContainsAny(name, " \"`*") {
			offers = append(offers, offer{Name: name, Description: description, builtin: slices.Contains(claudeBuiltins, name)})
		} else if line = strings.TrimSpace(line); line != "" && len(offers) > 0 && len(offers[len(offers)-1].Description) < maxDescription {
			offers[len(offers)-1].Description += "\n" + line
		}
	}
	return offers, true
}

// maxDescription bounds how far a description is followed over lines.
const maxDescription = 8 << 10

// codexOffers reads lines of "- name: description (file: path)". A path may
// start with an alias that an earlier line of "- `alias` = `folder`" defines.
func codexOffers(text string) ([]offer, bool) {
	var offers []offer
	roots := map[string]string{}
	for line := range strings.Lines(text) {
		entry, dashed := strings.CutPrefix(strings.TrimSpace(line), "- ")
		at := strings.LastIndex(entry, "(file: ")
		if !dashed {
			continue
		} else if at < 0 {
			if alias, dir, ok := strings.Cut(entry, "` = `"); ok {
				roots[strings.Trim(alias, "`")] = strings.Trim(dir, "`")
			}
			continue
		}
		location := strings.TrimSuffix(entry[at+len("(file: "):], ")")
		if alias, rest, _ := strings.Cut(location, "/"); roots[alias] != "" {
			location = roots[alias] + "/" + rest
		}
		name, description, _ := strings.Cut(entry[:at], ": ")
		offers = append(offers, offer{Name: strings.TrimSpace(name), Description: strings.TrimSpace(description), Location: location})
	}
	return offers, len(offers) > 0
}

var skillOpening = regexp.MustCompile(`^\s*(<skill>|</available_skills>)`)

// xmlOffers reads the form of the Agent Skills standard. Prompts often name
// the tag in prose before they use it.
func xmlOffers(text string) ([]offer, bool) {
	for !skillOpening.MatchString(text) {
		var found bool
		if _, text, found = strings.Cut(text, "<available_skills>"); !found {
			return nil, false
		}
	}
	text, _, _ = strings.Cut(text, "</available_skills>")
	var offers []offer
	for entry := range strings.SplitSeq(text, "</skill>") {
		field := func(tag string) string { return html.UnescapeString(Tagged(entry, tag)) }
		offers = append(offers, offer{Name: field("name"), Description: field("description"), Location: field("location")})
	}
	return offers, true
}

// jsonOffers reads Terminus's array, which other text follows.
func jsonOffers(text string) (offers []offer, ok bool) {
	if strings.HasPrefix(text, "No skills") {
		return nil, true
	}
	values, _ := jsonio.Split([]byte(text))
	ok = len(values) > 0 && jsonio.Unmarshal(values[0], &offers) == nil
	return offers, ok
}

// Tagged returns the trimmed text of the first element with that tag, or "".
func Tagged(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	inner, _, closed := strings.Cut(text, "</"+tag+">")
	if !closed {
		return ""
	}
	return strings.TrimSpace(inner)
}
