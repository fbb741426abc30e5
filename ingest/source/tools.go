package source

import (
	"cmp"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// describeCall says what a tool call does, to what, and with which text.
func describeCall(tool string, args jsonio.Raw) (action data.Action, target, text string) {
	var a struct{ Command, Keystrokes string }
	if name := strings.ToLower(tool); strings.Contains(name, "bash") || name == "exec" {
		if jsonio.Unmarshal(args, &a) == nil {
			return data.ActionShell, "", cmp.Or(a.Command, a.Keystrokes)
		}
	}
	return data.ActionOther, "", string(args)
}
