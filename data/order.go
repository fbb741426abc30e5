package data

import (
	"cmp"
	"slices"
	"strings"
)

// armOrder puts the arms with less guidance first.
var armOrder = []string{ArmRaw, ArmShortPlan, ArmTestFirst, ArmWorkflow, ArmNoHint, ArmSkill, ArmInline, ArmSubagent}

// CompareArms orders the known arms by how much guidance they give, before all others.
func CompareArms(a, b string) int {
	rank := func(arm string) uint { return uint(slices.Index(armOrder, arm)) }
	return cmp.Or(cmp.Compare(rank(a), rank(b)), CompareNatural(a, b))
}

// CompareNatural orders names as people do: k5 before k10.
func CompareNatural(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		m, n := digits(x), digits(y)
		if m == 0 || n == 0 {
			if c := cmp.Compare(x[0], y[0]); c != 0 {
				return c
			}
			x, y = x[1:], y[1:]
			continue
		}
		p, q := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
		if c := cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q)); c != 0 {
			return c
		}
		x, y = x[m:], y[n:]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(a, b))
}

// digits counts the digits that s starts with.
func digits(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
