package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// toolNames lists what agents call each action, in lower case.
var toolNames = map[data.Action]string{
	data.ActionShell: `bash bash_command bash_session sh shell shell_command local_shell exec exec_command execute
		execute_bash execute_command run run_command run_shell_command run_terminal_cmd run_in_terminal terminal
		terminal_run_command powershell write_stdin python ipython execute_ipython_cell run_ipython execute_program
		code_execution`,
	data.ActionRead:  `read read_file readfile read_code read_text_file read_many_files view view_file view_image image_read open_file notebookread`,
	data.ActionWrite: `write write_file writefile write_to_file create_file`,
	data.ActionEdit: `edit multiedit notebookedit edit_file replace replace_in_file search_replace str_replace apply_patch patch
		text_editor file_editor str_replace_editor str_replace_based_edit_tool`,
	data.ActionSearch: `grep glob ls list find search grep_files glob_files list_dir list_directory list_files search_files
		search_file_content grep_search codebase_search file_search search_project codesearch`,
	data.ActionWeb: `webfetch websearch web_fetch web_search google_web_search fetch browse browser web_browser
		exa_search_urls exa_get_content exa_get_code_context`,
	data.ActionSkill:    `skill load_skill activate_skill invoke_skill use_skill read_skill`,
	data.ActionDelegate: `task agent workflow spawn_agent sessions_spawn delegate delegate_to_agent invoke_agent codebase_investigator sequential_recurse`,
	data.ActionPlan: `todowrite todoread write_todos todo_write todo_list update_plan task_tracker taskcreate taskupdate tasklist taskget
		enterplanmode exitplanmode think`,
	data.ActionFinish: `finish submit mark_task_complete task_complete complete_task attempt_completion return_result subagenthandback`,
}

var toolActions = func() map[string]data.Action {
	actions := map[string]data.Action{}
	for action, names := range toolNames {
		for name := range strings.FieldsSeq(names) {
			actions[name] = action
		}
	}
	return actions
}()

// editorCommands are the modes of the editors that do several things under one name.
var editorCommands = map[string]data.Action{"view": data.ActionRead, "create": data.ActionWrite}

var pathKeys = []string{"file_path", "path", "filePath", "absolute_path", "target_file", "notebook_path", "filename", "file", "dir_path", "paths"}

// argumentKeys say which argument is the target of an action and which its
// text. The first that is present counts.
var argumentKeys = map[data.Action]struct{ target, text []string }{
	data.ActionShell:    {text: []string{"command", "cmd", "keystrokes", "code", "chars", "input", "script"}},
	data.ActionRead:     {target: pathKeys},
	data.ActionWrite:    {pathKeys, []string{"content", "file_text", "contents", "text"}},
	data.ActionEdit:     {pathKeys, []string{"new_string", "new_str", "newString", "newText", "new_source", "insert_text", "patch", "patchText", "input"}},
	data.ActionSearch:   {target: pathKeys},
	data.ActionWeb:      {target: []string{"url"}},
	data.ActionSkill:    {target: []string{"skill", "name", "skill_name", "load_skill", "command"}},
	data.ActionDelegate: {[]string{"subagent_type", "agent_type", "agent_name"}, []string{"prompt", "message", "task", "objective", "script"}},
	data.ActionFinish:   {text: []string{"message", "answer", "summary", "result"}},
}

// A toolUse is a tool call in the terms that all agents share.
type toolUse struct {
	action       data.Action
	target, text string
	// dir is where a shell command ran, if the call says.
	dir string
}

// describeCall says what a tool call does, to what, and with which text.
func describeCall(tool string, raw jsonio.Raw) toolUse {
	use := toolUse{action: actionOf(tool)}
	free, isString := jsonio.String(raw)
	if isString {
		raw = jsonio.Raw(free)
	}
	keys, known := argumentKeys[use.action]
	var args arguments
	switch {
	case !known:
	case jsonio.Unmarshal(raw, &args) == nil:
		if use.action == data.ActionEdit {
			use.action = cmp.Or(editorCommands[args.first("command")], use.action)
			keys = argumentKeys[use.action]
		}
		use.target, use.text = args.first(keys.target...), args.first(keys.text...)
		use.dir = args.first("workdir", "cwd", "dir_path", "directory")
		if use.action == data.ActionShell && args.has(keys.text) {
			return use // an empty command waits for output
		}
	case use.action == data.ActionSkill:
		use.target = free
	}
	if use.text == "" && string(raw) != "null" {
		use.text = string(raw)
	}
	if use.action == data.ActionEdit && use.target == "" {
		if files := patchedFiles(use.text); len(files) > 0 {
			use.target = files[0]
		}
	}
	return use
}

func actionOf(tool string) data.Action {
	name := strings.ToLower(tool)
	name = name[strings.LastIndexByte(name, '.')+1:] // functions.shell, container.exec
	if strings.HasPrefix(name, "browser_") || strings.HasPrefix(name, "web_browser_") {
		return data.ActionWeb
	}
	return cmp.Or(toolActions[name], data.ActionOther)
}

// arguments are those of a tool that any agent may define, so their types are open.
type arguments map[string]any

func (a arguments) has(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return a[key] != nil })
}

// first returns the first of the arguments that is a string or a list of words.
func (a arguments) first(keys ...string) string {
	for _, key := range keys {
		switch value := a[key].(type) {
		case string:
			if value != "" {
				return value
			}
		case []any:
			words := make([]string, len(value))
			for i := range value {
				words[i], _ = value[i].(string)
			}
			return commandLine(words)
		}
	}
	return ""
}

// commandLine writes a program's arguments as a shell would be given them.
func commandLine(words []string) string {
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") && strings.HasSuffix(words[0], "sh") {
		return words[2]
	}
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n'\"|&;<>()$") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// patchedFiles lists the files that a patch in apply_patch's format changes.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		if header, ok := strings.CutPrefix(line, "*** "); ok {
			if _, file, ok := strings.Cut(header, " File: "); ok {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}
