package skillcreator

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	runName = regexp.MustCompile(`(?i)^(?:run|trial|attempt|rep|seed)[-_]?(\d+)$`)
	// armAndRun is one name for both, such as with_skill_run1.
	armAndRun = regexp.MustCompile(`(?i)^(.+?)[-_](?:run|trial|attempt|rep|seed)[-_]?(\d+)$`)
	armName   = regexp.MustCompile(`(?i)^(?:(?:with|without|no|old|new)[-_]?skills?(?:[-_].*)?|baseline|control|treatment)$`)
	// evalAndArm is one name for both, such as eval-1-with_skill.
	evalAndArm = regexp.MustCompile(`(?i)^(.+?)[-_]+((?:with|without|no|old|new)[-_]skills?)$`)
	// numbered is an eval's name that says nothing outside its own workspace.
	numbered      = regexp.MustCompile(`(?i)^eval[-_]?\d+$`)
	iterationName = regexp.MustCompile(`(?i)^iteration[-_]`)
)

func isRun(name string) bool { return runName.MatchString(name) }
func isArm(name string) bool { return armName.MatchString(name) }

// A place is what a run's path says about it. The usual path is
// ITERATION/EVAL/ARM[/run-N].
type place struct {
	// home is the folder of the iteration, and evalDir that of the eval, if it has one.
	home, evalDir     string
	eval, arm, number string
}

// locate looks at the whole path, since the user may name any folder of a workspace.
func locate(dir string) place {
	p := place{number: "1"}
	name := func() string { return filepath.Base(dir) }
	up := func() { dir = filepath.Dir(dir) }
	if name() == outputsDir {
		up()
	}
	if m := runName.FindStringSubmatch(name()); m != nil {
		p.number = m[1]
		up()
	}
	if name() == filepath.Base(filepath.Dir(dir)) && isArm(name()) {
		up()
	}
	parent := filepath.Base(filepath.Dir(dir))
	switch both := evalAndArm.FindStringSubmatch(name()); {
	case isArm(name()):
		p.arm = name()
		if m := armAndRun.FindStringSubmatch(p.arm); m != nil {
			p.arm, p.number = m[1], m[2]
		}
		up()
	case isArm(parent): // ITERATION/ARM/EVAL
		p.eval, p.arm, p.evalDir, p.home = name(), parent, dir, filepath.Dir(filepath.Dir(dir))
		return p
	case both != nil:
		p.eval, p.arm = both[1], both[2]
	case !iterationName.MatchString(parent) && !strings.HasPrefix(name(), "eval-"):
		p.arm = name()
		up()
	}
	p.eval, p.evalDir, p.home = cmp.Or(p.eval, name()), dir, filepath.Dir(dir)
	return p
}

// inArm reports whether a folder is where a run of one of the usual arms would be.
func inArm(dir string) bool {
	name, parent := filepath.Base(dir), filepath.Base(filepath.Dir(dir))
	return isArm(name) || isArm(parent) && (isRun(name) || strings.HasPrefix(name, "eval-"))
}

// workspace names the folder above the iteration, or is "" where there is none.
func (p *place) workspace() string {
	if !iterationName.MatchString(filepath.Base(p.home)) {
		return ""
	}
	return filepath.Base(filepath.Dir(p.home))
}

// task names the eval, so that those of several workspaces stay apart.
func (p *place) task() string {
	if numbered.MatchString(p.eval) {
		return path.Join(p.workspace(), p.eval)
	}
	return p.eval
}
