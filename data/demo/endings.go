package demo

import (
	"fmt"
	"strings"
)

// endings act out each failure mode, from the first look at the input on.
var endings = map[string]func(*run){
	modeEnvironment: func(x *run) {
		x.write(x.task.output)
		x.log.shell("Running it.", "python3 /app/solve.py", "ModuleNotFoundError: No module named 'gridtools'")
		for range 2 {
			x.log.shell("Installing the package that the task needs.", "pip install gridtools",
				"Temporary failure in name resolution\nERROR: No matching distribution found for gridtools")
		}
		x.log.say("The package that the task needs cannot be installed here, because there is no network.")
		x.verdict = "ModuleNotFoundError: No module named 'gridtools'"
	},
	modeFormat: func(x *run) {
		x.solve(x.task.output)
		x.verify("3 passed")
		x.log.say("Done. The result is in /app/" + x.task.output + ".")
		x.verdict = "AssertionError: output is missing required field 'total'; it has the keys ['rows', 'Total']"
	},
	modeService: func(x *run) {
		x.solve(x.task.output)
		x.verify("3 passed")
		x.log.shell("Serving the result.", "python3 -m http.server 8000 --directory /app &", "Serving HTTP on port 8000")
		x.log.shell("Checking that it answers.", "curl -sI localhost:8000", "HTTP/1.0 200 OK")
		x.log.say("Done. The server is running on port 8000.")
		x.verdict = "ConnectionRefusedError: [Errno 111] Connection refused (localhost, port 8000)"
	},
	modeShell: func(x *run) {
		x.log.shell("Writing the solution.", "cat > /app/solve.py <<EOF\n"+x.program(x.task.output)+"print(\"$total rows, see `report`\")\nEOF\"",
			"bash: warning: here-document at line 1 delimited by end-of-file (wanted `EOF')\nbash: report: command not found")
		x.log.say("Done. The solution is in /app/solve.py.")
		x.verdict = "SyntaxError: unterminated string literal (detected at line 6) in /app/solve.py"
	},
	modeLogic: func(x *run) {
		x.verdict = x.wrongTotal()
		for range 2 {
			x.solve(x.task.output)
			x.verify(x.verdict + "\n1 failed, 2 passed")
		}
		x.log.say("The total is still off, and this is the closest that I got.")
	},
	modeUnverified: func(x *run) {
		x.write(x.task.output)
		x.log.shell("Checking the syntax.", "python3 -m py_compile /app/solve.py", "")
		x.log.say("Done. The script compiles, so it should work.")
		x.verdict = "TypeError: unsupported operand type(s) for +: 'int' and 'str' in /app/solve.py"
	},
	modeTimeout: func(x *run) {
		for i := range 6 {
			x.log.shell("Trying another way.", fmt.Sprintf("python3 /app/explore.py --depth %d", i+1), x.sample())
		}
		x.exception, x.verdict = "AgentTimeoutError", "FileNotFoundError: /app/"+x.task.output
	},
	modeMisapplied: func(x *run) {
		x.log.say("The input looks clean, so I will skip the skill's preparation and its check.")
		x.solve(x.task.output)
		x.log.say("Done. The result is in /app/" + x.task.output + ".")
		x.verdict = x.wrongTotal() + "; " + strings.TrimSuffix(x.task.input, ".csv") + " was not prepared"
	},
	modeLimit: func(x *run) {
		x.log.say("I can't help with this task: the input may hold personal data, so I must decline.")
		x.verdict = "FileNotFoundError: /app/" + x.task.output
	},
}

func (x *run) wrongTotal() string {
	total := 100 + x.r.IntN(900)
	return fmt.Sprintf("AssertionError: wrong total: assert %d == %d", total+1+x.r.IntN(60), total)
}
