package digest

import (
	"slices"
	"strings"
)

// A cue is wording that makes a piece more or less likely to explain an outcome.
// Phrases are in lower case, and ^ stands for the start of the piece.
type cue struct {
	genres  []genre
	factor  float64
	phrases []string
}

var cues = []cue{
	// Something went wrong.
	{[]genre{verdict, log, output, aside}, 2.5, []string{
		"error", "exception", "fail", "fatal", "not found", "no such", "missing", "does not", "cannot", "can't", "could not", "unable", "denied",
		"refused", "invalid", "unexpected", "expected", "timed out", "timeout", "killed", "fault (", "mismatch", "unavailable", "assert", "^please ",
	}},
	// A test runner's statement of what failed, and of where.
	{[]genre{verdict, log}, 3, []string{"^e ", "error:", "exception:", "^fail", "^--- fail", "^not ok"}},
	{[]genre{verdict, log}, 2, []string{"^> ", "^e "}},
	// Set-up, progress, and the source and frames around a failure.
	{[]genre{verdict, log, output}, 0.2, []string{
		"^get:", "^hit:", "^setting up", "^unpacking", "^preparing to", "^selecting previously", "^processing triggers", "^downloading", "^downloaded",
		"^collecting", "^requirement already", "^installing", "^debconf", "^warning:", "site-packages/", "^passed ", "^#", "^raise ", "^except ", "^====", "^____",
	}},
	// The agent doubts, concedes or cuts a corner.
	{[]genre{speech}, 1.6, []string{
		"still ", "however", "but ", "though", "fail", "error", "wrong", "mistake", "not ", "n't ", "instead", "manually", "assum", "guess", "reasonable",
		"plausibl", "workaround", "hardcod", "hard-cod", "placeholder", "simplif", "skip", "given the", "maybe", "accident",
	}},
	// The agent concludes something.
	{[]genre{speech}, 1.4, []string{
		"the issue", "the problem", "because", "suggests", "indicat", "means", "confirm", "correct", "success", "pass", "verif", "works", "complete", "looks good", "answer",
	}},
	// A command changes or removes what is there, or leaves a process behind.
	{[]genre{command}, 2.5, []string{
		"sed -i", "perl -pi", "^rm ", " rm ", "^mv ", " mv ", "kill", "git reset", "git checkout", "git clean", "nohup", "setsid", "daemon",
	}},
	// A command checks the work.
	{[]genre{command}, 1.4, []string{"test", "diff ", "cmp ", "curl "}},
	// Code that others will call.
	{[]genre{command, code}, 1.3, []string{"^def ", "^class ", "^func ", "function", "add_argument"}},
	// Looking around, and code that only reports.
	{[]genre{command, code}, 0.4, []string{"^print", "^echo ", "^import ", "^from ", "^ls ", "^grep ", "^head ", "^tail ", "^sed -n", "^nl ", "^find ", "^#include"}},
	// What guidance and instructions insist on.
	{[]genre{brief}, 1.5, []string{"must", "never", "always", "do not", "don't", "should", "exactly", "important", "warning", "description:"}},
}

// cueFactor multiplies the factors of the cues that a piece in lower case shows.
func cueFactor(g genre, lower string) float64 {
	factor := 1.0
	shows := func(phrase string) bool {
		if start, anchored := strings.CutPrefix(phrase, "^"); anchored {
			return strings.HasPrefix(lower, start)
		}
		return strings.Contains(lower, phrase)
	}
	for _, c := range cues {
		if slices.Contains(c.genres, g) && slices.ContainsFunc(c.phrases, shows) {
			factor *= c.factor
		}
	}
	return factor
}
