package harness

import (
	"slices"
	"strings"
)

// Timeout is the exception of a trial whose agent ran out of time.
const Timeout = "AgentTimeoutError"

// cutOffs are the exceptions that mean the agent's own time or context ran out.
var cutOffs = []string{Timeout, "ContextLengthExceededError", "ContextWindowExceededError", "agent_timeout"}

// IsCutOff reports whether an exception means that the agent's own time or context ran out.
func IsCutOff(exception string) bool {
	return slices.ContainsFunc(cutOffs, func(name string) bool { return strings.EqualFold(name, exception) })
}

// IsControl reports whether an agent checks a task rather than attempts it.
func IsControl(agent string) bool { return agent == "oracle" || agent == "nop" }
