package inspect

import "slices"

// A strand is the model calls and tool results of one context window.
type strand struct {
	name   string
	events []*event
}

// strands sorts a sample's events by who made them: the solver, under "", or
// an agent that a tool call started, under that call's ID. Scorers' are left out.
type strands map[string]*strand

func (s strands) add(call, name string, e *event) {
	if s[call] == nil {
		s[call] = &strand{name: name}
	}
	s[call].events = append(s[call].events, e)
}

// A span is what is known of where events happen.
type span struct {
	scoring bool
	// tool is the innermost span of a tool call that holds this one, and
	// outer the one that holds that.
	tool, outer *span
	name, call  string
}

func sortEvents(events []event) strands {
	spans := map[string]*span{"": {}}
	at := func(id string) *span {
		if s := spans[id]; s != nil {
			return s
		}
		return spans[""]
	}
	// A tool's event may come after those of its agent, so spans are settled first.
	for i := range events {
		switch e := &events[i]; e.Event {
		case "span_begin":
			s := *at(e.ParentID)
			s.scoring = s.scoring || e.Type == "scorer" || e.Type == "scorers"
			if e.Type == "tool" {
				s.tool, s.outer, s.name, s.call = &s, s.tool, e.Name, ""
			}
			if e.ID != "" {
				spans[e.ID] = &s
			}
		case "tool":
			if tool := at(e.SpanID).tool; tool != nil && tool.call == "" {
				tool.call = e.ID
			}
		}
	}
	sorted, scoring := strands{}, false
	for i := range events {
		e := &events[i]
		if e.Event == "step" && e.Type == "scorer" { // before there were spans
			scoring = e.Action == "begin"
		}
		s := at(e.SpanID)
		if scoring || s.scoring || e.Event != "model" && e.Event != "tool" {
			continue
		}
		owner := s.tool
		if owner != nil && e.Event == "tool" && owner.call == e.ID {
			owner = owner.outer
		}
		if owner == nil {
			owner = &span{}
		}
		sorted.add(owner.call, owner.name, e)
		if e.SpanID == "" {
			sorted.addNested(e)
		}
	}
	return sorted
}

func (s strands) addNested(tool *event) {
	for i := range tool.Events {
		if e := &tool.Events[i]; e.Event == "model" || e.Event == "tool" {
			s.add(tool.ID, "", e)
			s.addNested(e)
		}
	}
}

// take removes and returns a strand, so that it is recorded once.
func (s strands) take(call string) *strand {
	taken := s[call]
	delete(s, call)
	if taken == nil {
		return &strand{}
	}
	return taken
}

// calls returns the strand's model calls that were answered.
func (s *strand) calls() []*event {
	return slices.DeleteFunc(slices.Clone(s.events), func(e *event) bool { return e.reply() == nil })
}
