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
	log  trajectory
	// guidance is the arm whose guidance the agent follows: raw if it has none that fits.
	guidance string
	// mode is the planted mode, and verdict the verifier's message if the run failed.
	mode, verdict string
	passed        bool
	exception     string
}

// act plays the run from its prompt to its end.
func (x *run) act() {
	x.open()
	chance := x.task.ease
	if x.guidance != data.ArmRaw {
		chance += x.Effect
	}
	if x.passed = x.r.Float64() < chance; x.passed {
		x.mode = successModes[x.guidance]
	} else {
		x.mode = failure(x.r, x.guidance)
	}
	x.log.shell("I will look at the input first.", "head -n 40 /app/"+x.task.input, x.sample())
	switch {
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
}

var successModes = map[string]string{
	data.ArmRaw:      "autonomous_clean_success",
	data.ArmWorkflow: "workflow_guided_success",
	data.ArmSkill:    "skill_guided_success",
}

// open gives the agent its prompt and has it load a skill, if it is offered any.
func (x *run) open() {
	system, prompt := "You are a synthetic agent. No model wrote this transcript.", x.task.instruction()
	x.guidance = data.ArmRaw
	if x.Arm == data.ArmWorkflow {
		x.guidance, prompt = data.ArmWorkflow, prompt+"\n\n"+x.task.memory()
	}
	if !x.hasSkills() {
		x.log.start(system, prompt)
		return
	}
	pool := x.pool(x.task)
	x.log.start(system+"\n\n"+listing(pool), prompt)
	chosen := pool[0]
	if x.r.Float64() < x.Precision {
		x.guidance = data.ArmSkill
	} else {
		chosen = pool[1]
	}
	x.log.call("The "+chosen.skill+" skill looks right for this.", "Read", arguments{Path: chosen.folder() + "/SKILL.md"}, chosen.skillText())
}

func listing(pool []theme) string {
	var b strings.Builder
	for _, t := range pool {
		fmt.Fprintf(&b, "<skill><name>%s</name><description>%s</description><location>%s/SKILL.md</location></skill>\n", t.skill, t.description(), t.folder())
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
