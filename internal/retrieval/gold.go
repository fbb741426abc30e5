package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/internal/textio"
)

// Gold maps tasks to the skills that they should load.
type Gold struct {
	// Skills is keyed by task, in one spelling.
	Skills map[string][]string
	// Aliases are the other names of skills.
	Aliases map[string][]string
}

// Of returns a task's gold skills, sorted. Harbor's "org/" may be on either name.
func (g *Gold) Of(task string) []string {
	skills, ok := g.Skills[fold(task)]
	if !ok {
		skills = g.Skills[fold(path.Base(task))]
	}
	return skills
}

func (g *Gold) add(task string, skills []string) {
	for _, skill := range skills {
		// A skill may be given as the path of its folder or file.
		if dir, file := path.Split(strings.ReplaceAll(skill, `\`, "/")); strings.EqualFold(file, "SKILL.md") || file == "" {
			skill = path.Base(dir)
		} else if strings.HasSuffix(dir, "skills/") {
			skill = file
		}
		g.Skills[fold(task)] = append(g.Skills[fold(task)], skill)
	}
}

// ReadGold reads a table with a row for each task or each of its skills, a
// JSON or YAML mapping from tasks to skills, or a folder of tasks.
func ReadGold(file string) (*Gold, error) {
	g := &Gold{Skills: map[string][]string{}, Aliases: map[string][]string{}}
	info, err := os.Stat(file)
	if err == nil && info.IsDir() {
		err = g.readFolder(file)
	} else if err == nil {
		err = g.readFile(file)
	}
	if err == nil && len(g.Skills) == 0 {
		err = fmt.Errorf("%s gives no task a skill", file)
	}
	if err != nil {
		return nil, fmt.Errorf("--gold: %w", err)
	}
	bare := map[string][]string{}
	for task, skills := range g.Skills {
		slices.SortFunc(skills, func(a, b string) int { return cmp.Or(strings.Compare(fold(a), fold(b)), strings.Compare(b, a)) })
		g.Skills[task] = slices.CompactFunc(skills, func(a, b string) bool { return fold(a) == fold(b) })
		bare[path.Base(task)] = append(bare[path.Base(task)], task)
	}
	for name, tasks := range bare {
		if len(tasks) == 1 {
			g.Skills[name] = g.Skills[tasks[0]]
		}
	}
	return g, nil
}

func (g *Gold) readFolder(dir string) error {
	tasks, err := readTasks(dir)
	for _, t := range tasks {
		for _, s := range t.own {
			g.add(t.Name, []string{s.Name})
			g.Aliases[s.Name] = append(g.Aliases[s.Name], s.Alias)
		}
	}
	return err
}

var errNoGoldColumns = errors.New("want the columns task and gold_skills, or a mapping from tasks to skills")

// readFile takes a file for a table if its first row has the columns of one.
func (g *Gold) readFile(file string) error {
	rows := 0
	tableErr := tabular.Read(file, slices.Concat([]string{"task"}, goldColumns, taskColumns), func(row *tabular.Row) error {
		skills, found := goldIn(row)
		if rows == 0 && (!found || row.Header.Index(taskColumns...) < 0 || row.Get(taskColumns...).IsList()) {
			return errNoGoldColumns
		}
		rows++
		task := row.Get(taskColumns...).Text()
		if task == "" && len(skills) > 0 {
			return errors.New("skills with no task beside them")
		}
		g.add(strings.Clone(task), skills)
		return nil
	})
	if tableErr == nil || rows > 0 {
		return tableErr
	}
	text, err := textio.ReadFile(file)
	if err != nil {
		return tableErr
	}
	switch err := g.parseMappings(text); {
	case err == nil:
		return nil
	case errors.Is(err, errNoGoldColumns) || !looksMapped.Match(text):
		return tableErr
	default:
		return fmt.Errorf("%s: %w", file, err)
	}
}

// numbered is a column such as skill_2.
var numbered = regexp.MustCompile(`^(?:gold|skill|goldskill)\d+$`)

// goldIn returns a row's gold skills, and whether it has a column for them.
func goldIn(row *tabular.Row) (skills []string, found bool) {
	main := row.Header.Index(goldColumns...)
	for i, name := range row.Header.Names {
		if i == main || numbered.MatchString(tabular.Key(name)) {
			skills, found = append(skills, row.At(i).List()...), true
		}
	}
	return skills, found
}

var (
	looksMapped = regexp.MustCompile(`(?m)^\s*(?:[{\[]|[^,;\t\n]+:\s)`)
	decoration  = regexp.MustCompile("(?m)^[ \t]*(?:```|//).*$")
)

// parseMappings reads YAML, which also covers JSON as people type it, or several JSON values.
func (g *Gold) parseMappings(text []byte) error {
	text = decoration.ReplaceAll(text, nil)
	documents, err := jsonio.Split(text)
	if err != nil {
		documents = []jsonio.Raw{text}
	}
	for _, document := range documents {
		var root yaml.Node
		if err := yaml.Unmarshal(document, &root); err != nil {
			return fmt.Errorf("neither JSON nor YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		} else if len(root.Content) == 0 {
			continue
		}
		if err := g.addNode(root.Content[0]); err != nil {
			return err
		}
	}
	return nil
}

// addNode takes a record, a list of records or mappings, or a mapping from
// tasks, any of which may stand under a key such as "tasks".
func (g *Gold) addNode(n *yaml.Node) error {
	wrapped, task, skills := valueOf(n, "tasks", "gold", "gold_skills", "mapping", "map", "data"), valueOf(n, taskColumns...), valueOf(n, goldColumns...)
	switch {
	case task != nil && task.Kind == yaml.ScalarNode && skills != nil:
		return g.addSkills(task.Value, skills)
	case wrapped != nil && len(wrapped.Content) > 0 && (wrapped.Kind == yaml.MappingNode || wrapped.Content[0].Kind == yaml.MappingNode):
		return g.addNode(wrapped)
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			if err := g.addNode(item); err != nil {
				return err
			}
		}
		return nil
	case n.Kind != yaml.MappingNode || (task != nil && task.Kind == yaml.ScalarNode):
		return errNoGoldColumns
	}
	for pair := range slices.Chunk(n.Content, 2) {
		if err := g.addSkills(strings.TrimSpace(pair[0].Value), cmp.Or(valueOf(pair[1], goldColumns...), pair[1])); err != nil {
			return err
		}
	}
	return nil
}

// addSkills takes a list of names or of records with a name, or names in one text.
func (g *Gold) addSkills(task string, n *yaml.Node) error {
	n = cmp.Or(n.Alias, n)
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}
	for _, item := range items {
		if item = cmp.Or(item.Alias, valueOf(item, skillColumns...), item); item.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: the skills of %s are not a list of names", item.Line, task)
		}
		if item.Tag != "!!null" {
			g.add(task, tabular.CellOf(item.Value).List())
		}
	}
	return nil
}

// valueOf returns the value of the first of the keys that a mapping has, or nil.
func valueOf(n *yaml.Node, keys ...string) *yaml.Node {
	if n.Kind != yaml.MappingNode {
		return nil
	}
	values := map[string]*yaml.Node{}
	for pair := range slices.Chunk(n.Content, 2) {
		values[tabular.Key(pair[0].Value)] = pair[1]
	}
	for _, key := range keys {
		if value := values[tabular.Key(key)]; value != nil {
			return value
		}
	}
	return nil
}
