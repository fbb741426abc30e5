package audit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/audit/scan"
	"github.com/trajstat/trajstat/internal/lexical"
	"github.com/trajstat/trajstat/internal/skillfile"
	"github.com/trajstat/trajstat/internal/textio"
)

const (
	// longBody is the size in tokens that the Agent Skills specification advises to stay under.
	longBody = 5000
	// colliding is the likeness from which two descriptions are hard to tell apart.
	colliding = 0.7
)

var (
	numberedStep = regexp.MustCompile(`(?im)^(?:#+ +(?:\*\*)?(?:(?:step|phase) +)?|)\d+[.):] `)
	statesInput  = regexp.MustCompile(`(?i)\b(inputs?|arguments?|parameters?|prerequisites?|requires?|takes|given|usage)\b|\$ARGUMENTS`)
	statesOutput = regexp.MustCompile(`(?i)\b(outputs?|returns?|results?|produces?|deliverables?|reports?|writes?|prints?|saves?)\b`)
	givesWork    = regexp.MustCompile("(?im)\\$ARGUMENTS|^```(?:bash|sh|shell|console)|^!`|^(?:[-*] )?(?:run|read|search|find|research|review|analy[sz]e|write|create|generate|summari[sz]e|fix|check|investigate)\\b")
)

func libraryKind(id string, key func(*incident) string, format, mend string) *kind {
	return &kind{id: id, topic: data.ConcernLibrary, key: key, say: func(g group) (string, string) {
		return strings.NewReplacer("SKILLS", g.skills(), "OTHER", g[0].other, "DETAIL", g[0].detail).Replace(format), mend
	}}
}

func byPair(i *incident) string { return i.skill + "\n" + i.other }

var (
	invalid = libraryKind("invalid_front_matter", byDetail, "SKILLS: DETAIL.",
		"Correct the front matter: some agents leave out a skill that breaks the specification.")
	neverListed = libraryKind("never_listed", together, "No listing in these logs has SKILLS.",
		"Install them where the agent looks, or remove them from the library.")
	neverUsed = libraryKind("never_used", together, "No run loaded SKILLS.",
		"Remove those that nobody needs; for the rest, say in the description when to use them.")
	collision = libraryKind("descriptions_collide", byPair, "SKILLS and OTHER have DETAIL descriptions, so an agent may take one for the other.",
		"Say in each when to use the other, or merge them.")
	tooLong = libraryKind("long_body", bySkill, "SKILLS has a body of about DETAIL tokens, all of which enter the context at each load.",
		"Keep it under 5,000, and move the detail to files that it refers to.")
	noContract = libraryKind("no_contract", together, "A procedure that states neither its input nor its output: SKILLS.",
		"Say at the top what it takes and what it leaves, above all if it is to run in a subagent.")
	needlessFork = libraryKind("needless_fork", bySkill, "SKILLS has context: fork, and DETAIL.",
		"Drop context: fork. A subagent needs a task of its own, and what it reads never reaches the main context.")
)

func nameOf(s *skillfile.Skill) string { return cmp.Or(s.Name, s.Folder) }

// library lists the faults of the team's skills as they are on disk.
func (a *Audit) library() (found []incident) {
	offered, loaded, showsOffers := map[string]bool{}, map[string]bool{}, false
	for _, row := range a.loggedSkills() {
		key := nameKey(row.skill)
		offered[key], loaded[key], showsOffers = offered[key] || row.offered > 0, loaded[key] || row.loaded > 0, showsOffers || row.offered > 0
	}
	for i := range a.Library {
		s := &a.Library[i]
		add := func(holds bool, k *kind, detail string) {
			if holds {
				found = append(found, incident{kind: k, skill: nameOf(s), detail: detail, quote: data.Quote{Document: data.DocSkill, Text: s.Folder}})
			}
		}
		for _, fault := range s.Faults() {
			add(true, invalid, fault)
		}
		used, listed := loaded[nameKey(s.Name)] || loaded[nameKey(s.Folder)], offered[nameKey(s.Name)] || offered[nameKey(s.Folder)]
		missing := showsOffers && !listed && !used && !s.UserOnly
		add(missing, neverListed, "")
		add(len(a.runs) > 0 && !used && !missing, neverUsed, "")
		tokens := int64(float64(len(s.Body)) / scan.UsualBytesPerToken)
		add(tokens > longBody, tooLong, textio.Rough(tokens))
		steps := len(numberedStep.FindAllStringIndex(s.Body, 3))
		add(steps == 3 && !statesInput.MatchString(s.Text) && !statesOutput.MatchString(s.Text), noContract, "")
		if s.Context == "fork" {
			routes := a.routes(s)
			add(routes, needlessFork, "only sends the agent on to other skills")
			add(!routes && steps == 0 && !givesWork.MatchString(s.Body), needlessFork, "only states conventions")
		}
	}
	found = append(found, a.collisions()...)
	order := []*kind{collision, invalid, needlessFork, tooLong, neverListed, neverUsed, noContract}
	slices.SortStableFunc(found, func(a, b incident) int { return slices.Index(order, a.kind) - slices.Index(order, b.kind) })
	return found
}

// routes reports whether at least half of a skill's lines name other skills.
func (a *Audit) routes(s *skillfile.Skill) bool {
	lines, naming := 0, 0
	for line := range strings.Lines(s.Body) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if lines++; slices.ContainsFunc(a.Library, func(other skillfile.Skill) bool {
			return nameOf(&other) != nameOf(s) && scan.Names(line, nameOf(&other))
		}) {
			naming++
		}
	}
	return naming > 0 && 2*naming >= lines
}

// collisions pairs each skill with the later one whose description is most like its own.
func (a *Audit) collisions() (found []incident) {
	descriptions := make([]string, len(a.Library))
	for i, s := range a.Library {
		descriptions[i] = s.Description
	}
	index := lexical.New(descriptions)
	for i := range a.Library {
		s, best, scores := &a.Library[i], -1, index.Scores(descriptions[i])
		for j := i + 1; j < len(scores); j++ {
			if scores[j] >= colliding && nameOf(&a.Library[j]) != nameOf(s) && (best < 0 || scores[j] > scores[best]) {
				best = j
			}
		}
		if best >= 0 {
			found = append(found, incident{kind: collision, skill: nameOf(s), other: nameOf(&a.Library[best]), detail: fmt.Sprintf("%.0f%% alike", 100*scores[best])})
		}
	}
	return found
}
