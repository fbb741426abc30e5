package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A run is one trial while it is acted out.
type run struct {
	*Condition
	task task
	r    *rand.Rand
	// luck decides the outcome: the run passes if it is below the chance of passing.
	luck float64
	// log is the context in which the agent works, and top that of the main agent.
	log, top *trajectory
	misfire  string
	// guidance is the arm whose guidance the agent follows: raw if it has none that fits.
	guidance string
	// mode is the planted mode, and verdict the verifier's message if the run failed.
	mode, verdict string
	passed        bool
	exception     string
}

// The misfires, by the audit's names.
const (
	neverOffered      = "never_offered"
	noDescription     = "no_description"
	passedOver        = "passed_over"
	similarChosen     = "similar_chosen"
	notFollowed       = "not_followed"
	commandFailed     = "command_failed"
	followedAndFailed = "followed_and_failed"
)

// misfires are planted in the skills of the first themes, one each. The other
// two kinds come about by chance, in any job.
var misfires = []string{neverOffered, noDescription, passedOver, commandFailed, followedAndFailed}

// act plays the run from its prompt to its end.
func (x *run) act() {
	x.open()
	chance := x.task.ease
	if x.guidance != data.ArmRaw {
		chance += x.Effect
	}
	switch x.passed = x.luck < chance && x.misfire != commandFailed && x.misfire != followedAndFailed; {
	case x.passed:
		x.mode = successModes[x.guidance]
	case x.misfire == commandFailed:
		x.mode = modeMisapplied
	case x.misfire == followedAndFailed:
		x.mode = modeFormat
	default:
		if x.mode = failure(x.r, x.guidance); x.mode == modeMisapplied {
			x.misfire = notFollowed
		}
	}
	x.log.shell("I will look at the input first.", "head -n 40 /app/"+x.task.input, x.sample())
	switch {
	case x.misfire == commandFailed:
		x.log.shell("The skill says to clean the input first.", x.task.prepare(), "Exit code 1\nValueError: prepare.py expects the old layout of "+x.task.input)
		x.log.say("The skill's script does not work, so I stopped.")
		x.verdict = "FileNotFoundError: /app/" + x.task.output
		return
	case x.mode == modeMisapplied:
	case x.guidance == data.ArmSkill:
		x.log.shell("The skill says to clean the input first.", x.task.prepare(), "prepared 1 file")
	case x.guidance == data.ArmWorkflow:
		x.log.shell("The workflow memory looks for repeated rows first.", x.task.inspect(), x.sample())
	}
	if x.passed {
		x.succeed()
	} else {
		endings[x.mode](x)
	}
	if x.log != x.top {
		x.top.adopt(x.log, x.exception == "")
	}
}

var successModes = map[string]string{
	data.ArmRaw:      "autonomous_clean_success",
	data.ArmWorkflow: "workflow_guided_success",
	data.ArmSkill:    "skill_guided_success",
}

// open gives the agent its prompt and has it load a skill, if it is offered any.
func (x *run) open() {
	system, prompt := "You are a synthetic agent. No model wrote this transcript.", x.task.instruction()
	x.guidance, x.top = data.ArmRaw, &trajectory{}
	if x.log = x.top; x.Arm == data.ArmWorkflow {
		x.guidance, prompt = data.ArmWorkflow, prompt+"\n\n"+x.task.memory()
	}
	if !data.HasSkills(x.Arm) {
		x.log.start(system, prompt)
		return
	}
	pool := x.pool(x.task)
	if x.misfire == neverOffered {
		pool = nil
	}
	x.log.start(system+"\n\n"+listing(pool, x.misfire != noDescription), prompt)
	if x.misfire == neverOffered || x.misfire == noDescription || x.misfire == passedOver {
		return
	}
	chosen := pool[0]
	if x.r.Float64() < x.Precision {
		x.guidance = data.ArmSkill
	} else {
		chosen, x.misfire = pool[1], similarChosen
	}
	text := chosen.skillText()
	if x.misfire == commandFailed || x.misfire == followedAndFailed {
		text += "\nName the sum `Total`, with a capital.\n"
	}
	if x.Arm == data.ArmSubagent {
		brief := prompt + " Use the " + chosen.skill + " skill, verify the result, and return one line."
		x.top.call("I will hand this to a subagent.", "Agent", arguments{Prompt: brief}, "")
		x.log = &trajectory{}
		x.log.start(system, brief)
	}
	x.log.call("The "+chosen.skill+" skill looks right for this.", "Read", arguments{Path: chosen.folder() + "/SKILL.md"}, text)
}

func listing(pool []theme, described bool) string {
	var b strings.Builder
	for _, t := range pool {
		var description string
		if described {
			description = t.description()
		}
		fmt.Fprintf(&b, "<skill><name>%s</name><description>%s</description><location>%s/SKILL.md</location></skill>\n", t.skill, description, t.folder())
	}
	return "<available_skills>\n" + b.String() + "</available_skills>"
}

// sample is some rows of the task's input.
func (x *run) sample() string {
	var b strings.Builder
	for range 4 * x.task.size {
		fmt.Fprintf(&b, "%d,%.2f,%.2f\n", x.r.IntN(1e5), 100*x.r.Float64(), 100*x.r.Float64())
	}
	return b.String()
}

func (x *run) program(output string) string {
	return fmt.Sprintf("import json\n\nrows = open(%q).read().splitlines()\njson.dump({\"rows\": rows, \"total\": len(rows)}, open(%q, \"w\"))\n",
		"/app/"+x.task.input, "/app/"+output)
}

func (x *run) write(output string) {
	x.log.call("Now the solution.", "Write", arguments{Path: "/app/solve.py", Content: x.program(output)}, "File created.")
}

func (x *run) solve(output string) {
	x.write(output)
	x.log.shell("Running it.", "python3 /app/solve.py", "wrote /app/"+output)
}

// verify runs the check that the run's guidance gives, or one of its own.
func (x *run) verify(result string) {
	command := "python3 -m pytest /app/test_solve.py"
	switch x.guidance {
	case data.ArmSkill:
		command = x.task.check()
	case data.ArmWorkflow:
		x.log.shell("Checking the fields, as the workflow memory does.", x.task.validate(), "true")
	}
	x.log.shell("Checking the result.", command, result)
}

func (x *run) succeed() {
	x.solve(x.task.output)
	x.verify("3 passed")
	x.log.say("Done. The result is in /app/" + x.task.output + " and its check passes.")
}
