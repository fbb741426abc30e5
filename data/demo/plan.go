package demo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
)

// The agents of the demo. Guidance made from the first one's runs is also given to the second.
const (
	Agent      = "demo-agent"
	OtherAgent = "other-agent"
)

// Settings are the mixtures of passed and failed runs that guidance was made from.
var Settings = []string{"5s0f", "4s1f", "3s2f", "2s3f", "1s4f", "0s5f"}

// effects are what each arm adds to the chance of passing, by setting.
var effects = map[string][]float64{
	data.ArmWorkflow: {0.10, 0.08, 0.04, 0.00, -0.04, -0.10},
	data.ArmSkill:    {0.32, 0.30, 0.28, 0.24, 0.20, 0.14},
	data.ArmNoHint:   {0.30, 0.26, 0.20, 0.12, 0.04, -0.04},
}

// transferKept is the share of an effect that survives a change of agent.
const transferKept = 0.6

// confusion is, by regime, how much each doubling of a pool lowers the chance
// that the agent loads the right skill.
var confusion = map[string]float64{"dissimilar": 0.01, "random": 0.04, "similar": 0.11}

var poolSizes = []int{5, 20, 100}

// The failure modes that the demo plants.
const (
	modeEnvironment = "environment_infrastructure_failure"
	modeFormat      = "output_format_schema_mismatch"
	modeService     = "background_service_lifecycle_failure"
	modeShell       = "shell_code_corruption"
	modeLogic       = "algorithmic_logic_error"
	modeUnverified  = "static_verification_without_runtime"
	modeTimeout     = "timeout_budget_exhaustion"
	modeMisapplied  = "skill_guidance_misapplied_or_ignored"
	modeLimit       = "capability_or_safety_limit"
)

// failureWeights says how the failures of a raw, a workflow and a skill run divide among modes.
var failureWeights = []struct {
	mode                 string
	raw, workflow, skill int
}{
	{modeEnvironment, 12, 8, 6},
	{modeFormat, 22, 14, 4},
	{modeService, 6, 4, 3},
	{modeShell, 6, 4, 2},
	{modeLogic, 28, 24, 36},
	{modeUnverified, 18, 12, 0},
	{modeTimeout, 5, 31, 12},
	{modeMisapplied, 0, 0, 34},
	{modeLimit, 3, 3, 3},
}

// A Condition is one job of the demo: every task, run some times in one way.
type Condition struct {
	// Folder is where its trials lie, below the demo's input.
	Folder     string
	Arm, Agent string
	Factors    data.Factors
	// Effect is what it adds to the chance of passing, if the right skill is loaded.
	Effect float64
	// Precision is the chance that the skill loaded from a pool is the right one.
	Precision float64

	// Misfires says that some tasks' skills are planted to go wrong.
	Misfires bool

	poolSize int
}

// Conditions lists what the demo plants.
func Conditions() []Condition {
	all := []Condition{
		{Folder: "raw", Arm: data.ArmRaw, Agent: Agent},
		{Folder: "transfer/raw", Arm: data.ArmRaw, Agent: OtherAgent},
	}
	for _, arm := range []string{data.ArmWorkflow, data.ArmSkill, data.ArmNoHint} {
		for i, setting := range Settings {
			c := Condition{Folder: arm + "/" + setting, Arm: arm, Agent: Agent, Effect: effects[arm][i], Precision: 1}
			c.Factors = c.Factors.With(data.FactorSetting, setting).With(data.FactorSourceAgent, Agent)
			if all = append(all, c); i == 0 && arm != data.ArmNoHint {
				c.Folder, c.Agent, c.Effect = "transfer/"+c.Folder, OtherAgent, transferKept*c.Effect
				all = append(all, c)
			}
		}
	}
	for _, regime := range []string{"random", "similar", "dissimilar"} {
		for _, size := range poolSizes {
			all = append(all, Condition{
				Folder: fmt.Sprintf("pools/%s/k%d", regime, size), Arm: data.ArmSkill, Agent: Agent,
				Factors: data.Factors{}.With(data.FactorRegime, regime).With(data.FactorPoolSize, strconv.Itoa(size)),
				Effect:  effects[data.ArmSkill][0], Precision: 1 - confusion[regime]*math.Log2(float64(size)/2), poolSize: size,
			})
		}
	}
	misfires := Condition{Folder: "misfires", Arm: data.ArmSkill, Agent: Agent, Effect: effects[data.ArmSkill][0], Precision: 1, Misfires: true}
	return slices.Concat(all, []Condition{misfires}, executions())
}

// executions set running a skill inline against running it in a subagent.
// Distractors cost the first more, and the second needs skills that state their
// input and output.
func executions() (all []Condition) {
	for _, arm := range []string{data.ArmInline, data.ArmSubagent} {
		for _, cell := range []struct {
			distractors       int
			library, contract string
			inline, subagent  float64
		}{
			{0, "flat", "stated", 0.30, 0.30}, {10, "flat", "stated", 0.20, 0.28}, {50, "flat", "stated", 0.06, 0.26},
			{10, "tree", "stated", 0.22, 0.32}, {10, "flat", "unstated", 0.20, 0.10},
		} {
			c := Condition{Arm: arm, Agent: Agent, Effect: cell.inline, Precision: 1, poolSize: cell.distractors + 1}
			if arm == data.ArmSubagent {
				c.Effect = cell.subagent
			}
			c.Folder = fmt.Sprintf("execution/%s/%s-%s-%d", arm, cell.library, cell.contract, cell.distractors)
			c.Factors = c.Factors.With(data.FactorDistractors, strconv.Itoa(cell.distractors)).With(data.FactorLibrary, cell.library).With(data.FactorContract, cell.contract)
			all = append(all, c)
		}
	}
	return all
}

// failure draws the mode of a failed run that had the guidance of an arm.
func failure(r *rand.Rand, guidance string) string {
	n := r.IntN(100)
	for _, w := range failureWeights {
		if n -= map[string]int{data.ArmRaw: w.raw, data.ArmWorkflow: w.workflow, data.ArmSkill: w.skill}[guidance]; n < 0 {
			return w.mode
		}
	}
	return modeLogic
}

// pool lists the skills that a task is offered, the right one first.
func (c *Condition) pool(t task) []theme {
	pool := []theme{t.theme}
	for i := 1; i < c.poolSize; i++ {
		other := theme{skill: fmt.Sprintf("office-chore-%d", i), job: fmt.Sprintf("handle office chore c%d", i), input: t.input, output: t.output}
		if i == 1 && c.Factors.Get(data.FactorRegime) == "similar" {
			other.skill, other.job = t.skill+"-legacy", t.job+" in the legacy way"
		}
		pool = append(pool, other)
	}
	return pool
}
