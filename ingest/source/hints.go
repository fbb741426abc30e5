package source

// Hints that say whether a harness handed the agent skills. They name the arm
// only where no name does, since skills can also come with the task.
const (
	HintSkillsGiven   = "\x00given"
	HintNoSkillsGiven = "\x00not given"
)
