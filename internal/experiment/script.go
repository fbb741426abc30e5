package experiment

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/ingest/manifest"
)

const runAllScript = `#!/bin/sh
# Runs every condition. Arguments go to "harbor run", as in:
#   sh run.sh -p TASKS -a AGENT -m MODEL -k 5
status=0
for script in "$(dirname "$0")"/jobs/*/run.sh "$(dirname "$0")"/jobs/*/*/run.sh; do
	if [ -f "$script" ]; then sh "$script" "$@" || status=1; fi
done
exit $status
`

// globEscaper makes a name match only itself in Harbor's filter of tasks.
var globEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

func include(task string) string {
	return "--include-task-name=" + ShellWord(globEscaper.Replace(task))
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// ShellWord quotes text, where it needs it, so that a shell takes it as one word and runs none of it.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// runScript starts a job for each task, since Harbor gives all tasks of a job the same guidance.
func runScript(c *Condition, m *manifest.Manifest) []byte {
	script := fmt.Appendf(nil, "#!/bin/sh\n# Runs the condition %s. Arguments go to \"harbor run\".\n", c.Name)
	script = fmt.Appendf(script, "top=$(CDPATH= cd -- \"$(dirname \"$0\")/..%s\" && pwd) || exit\nstatus=0\n", strings.Repeat("/..", strings.Count(c.Name, "/")+1))
	for _, task := range slices.Sorted(maps.Keys(m.Tasks)) {
		guidance := ""
		if first := c.Tasks[0]; first.Text != "" {
			guidance = fmt.Sprintf(` --extra-instruction-path "$top/%s/%s"`, guidanceDir(c.Name, task), textFile)
		} else if len(first.Skills) > 0 {
			guidance = fmt.Sprintf(` --skill "$top/%s"`, guidanceDir(c.Name, task))
		}
		filter := include(task)
		if _, folder, ok := strings.Cut(task, "/"); ok { // org/name on disk goes by its folder
			filter += " " + include(folder)
		}
		script = fmt.Appendf(script, "harbor run \"$@\" --jobs-dir \"$top/jobs/%s\" %s%s || status=1\n", c.Name, filter, guidance)
	}
	return append(script, "exit $status\n"...)
}
