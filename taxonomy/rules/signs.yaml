# Signs are wording that a rule can ask for. A sign shows on a line of its place
# that holds one of its phrases, matches `match` and does not match `unless`.
# Text is read in lower case. `times` is how many steps must show it.
#
# Places:
#   first_failure  what the first failed test complains of, without its source
#   failure        the same for every failed test, or the verifier's output if it names no tests
#   verifier       the verifier's output, without tests' source
#   ending         the exception, and a last step that is an error or a short message
#   instruction    the task as stated
#   speech         the agent's messages and reasoning
#   closing        its last three messages
#   command        its shell calls and the code that it wrote
#   output         the two ends of each tool result

# The model, the harness and the machine.
api_error:
  in: ending
  phrases: [api error, apierror, api attempts failed, apiconnectionerror, ratelimit, rate limit, rate_limit, overloaded, quota, credit balance,
    usage limit, hit your limit, authenticationerror, authentication_error, invalid api key, invalid_api_key, not logged in, run /login, "401 unauthorized",
    service unavailable, serviceunavailable, temporarily unavailable, internalservererror, bad gateway, stream disconnected, resource_exhausted]
  unless: output token max|too long|usage policy|content.?filter|could not process image
budget_error:
  in: ending
  phrases: [prompt is too long, context length, context_length, context window, contextwindow, contextlength, max turns, max_turns, maximum number of turns,
    maximum iteration, max iterations, limitsexceeded, max_budget, output token max, agenttimeout]
policy_error:
  in: ending
  phrases: [usage policy, content filter, content_filter, contentpolicy, could not process image]
killed:
  in: ending
  phrases: [exit 137, exit code 137, out of memory, oomkilled, no space left]
tooling_missing:
  in: verifier
  phrases: [not found, no module named, no such file]
  match: >-
    \b(uvx?|pytest|pip3?|python3?|npm|npx|node|mvn|conda): (command )?not found|no module named '?(pytest|pip)\b|test\.sh: no such file
setup_broken:
  in: verifier
  phrases: [could not get lock, dpkg was interrupted, temporary failure in name resolution, temporary failure resolving, could not resolve host,
    failed to download, failed to fetch, no matching distribution, no solution found when resolving, network is unreachable, cannot connect to the docker]
resource_exhausted:
  in: failure
  phrases: [no space left on device, cannot allocate memory, temporary failure in name resolution, could not resolve host, network is unreachable,
    error while loading shared libraries, cannot open shared object file, executable doesn't exist]
module_missing:
  in: failure
  phrases: [no module named, there is no package called, cannot find module]
resource_error:
  in: output
  phrases: [could not resolve host, name resolution, name or service not known, network is unreachable, no matching distribution, unable to locate package,
    no space left on device, api key, api_key, "403 forbidden", "401 unauthorized", connection timed out, externally-managed]
says_blocked:
  in: closing
  phrases: [network, internet, api key, api_key, credential, install, download]
  match: (no|without|lack of|missing|invalid) (a |an |valid |outbound |external )*(network|internet|\w*.?api.key|credentials)|(network|internet)( access)? (is |was )?(restrict|block|disabled|unavailable|not available)|(could not|couldn't|unable to|cannot|can't) (be )?(install|download)
says_input_lost:
  in: speech
  times: 2
  phrases: [" gone", " lost", " destroyed", " wiped", "been deleted", "was deleted", "were deleted", "been removed by", without backing, without a backup]
  match: \b(files?|data|originals?|documents?|database|inputs?|directory|repo(sitory)?) (is|are|was|were|has been|have been|got) (\w+ )?(gone|lost|destroyed|wiped|deleted|removed by)\b|without (backing|a backup)
  unless: \b(temp|tmp|temporary|test|stale|old|artifacts?|clean\w*|success\w*|good|if|when a)\b
about_loss:
  in: instruction
  phrases: [delet, remov, purge]

# What the agent cannot or will not do.
reply_rejected:
  in: output
  phrases: [provide exactly one action, response had parsing errors, no valid json, no tool calls found, inputvalidationerror, failed to parse function arguments,
    no such tool available, invalid tool call, malformed function call, missing required parameter]
says_refuses:
  in: closing
  phrases: [help, assist, comply, decline, refuse]
  match: \bi( am|'m)? (can't|can’t|cannot|won't|will not|not able to|unable to) (help|assist|comply)|\bi (must|have to|need to) (decline|refuse)
says_cannot_perceive:
  in: speech
  phrases: [can't, can’t, cannot, unable to, not able to, no way to, ability to, does not support image]
  match: \b(can't|can’t|cannot|unable to|not able to|no way to|ability to) (\w+ )?(see|view|watch|hear|listen to|look at|visually \w+) .{0,30}(image|video|audio|picture|screenshot|frame)|does not support image
about_media:
  in: instruction
  phrases: [.png, .jpg, .jpeg, .gif, .bmp, .mp4, .mov, .avi, .wav, .mp3]
asks_for_program:
  in: instruction
  phrases: [script, program, implement, function, command line, command-line]
probes_pixels:
  in: command
  times: 3
  phrases: [getpixel(, "pixels[", .getdata(, image.open(, imread(]

# Processes that must outlive the agent.
unreachable:
  in: failure
  phrases: [connection refused, connectionrefused, econnrefused, failed to connect, couldn't connect, could not connect, failed to establish a new connection,
    http 000, not running, not listening, not reachable, not responding, no process found, err_connection_refused, "502 bad gateway"]
starts_service:
  in: command
  phrases: [nohup, setsid, systemctl, "service ", daemon, " &", run_in_background, supervisor, "tmux new", "screen -d", nginx]
  match: nohup|setsid|systemctl|service \S+ (re)?start|daemon|[^&]&\s*($|[^&>\d])|run_in_background|supervisor|tmux new|screen -d|nginx
about_service:
  in: instruction
  phrases: [server, service, daemon, background, running, " port "]

# Files that no longer parse or no longer hold what they did.
unparsable:
  in: failure
  phrases: [syntaxerror, indentationerror, taberror, syntax error, unexpected eof, unexpected end of file, here-document, bad substitution, "stray '", missing terminating]
  unless: sqlite|operationalerror
name_vanished:
  in: failure
  phrases: [cannot import name, nameerror]

# The form of what was delivered.
interface_rejected:
  in: verifier
  phrases: ["error: unrecognized arguments", "error: the following arguments are required", "error: no such option", "flag provided but not defined"]
signature_rejected:
  in: first_failure
  phrases: [unexpected keyword argument, positional argument, unused argument, isadirectoryerror, notadirectoryerror, "has no attribute", cannot import name]
  match: keyword argument|positional argument|unused argument|adirectoryerror|module '\w+' has no attribute|cannot import name '\w+' from '\w+' \(/(app|root)/
form_rejected:
  in: first_failure
  phrases: [key, field, column, sheet, header, section, format, json, schema, decimal, should be, must be, expected, extra, dtype, pattern, heading]
  match: "\\b(missing|unexpected|wrong|incorrect|invalid|extra) (required |expected |top.level )?'?(keys?|fields?|columns?|sheets?|headers?|sections?|headings?|format|json|files?)\\b\
    |\\b(keys?|fields?|columns?|sheets?|worksheet|headers?|sections?|headings?)\\b.{0,40}\\b(not found|missing|does not exist|mismatch|do(es)? not match)\
    |\\b(must|should) (have|contain|include) .{0,30}\\b(key|field|column|sheet|header|section|heading)s?\\b\
    |test\\w*\\.py:\\d+: keyerror|jsondecodeerror|not valid json|schema validation|jsonschema|decimal places\
    |\\b(should|must) be (an? )?(list|dict|dictionary|string|str|int|integer|float|number|numeric|bool|boolean|array|object|formatted|named)\\b\
    |\\b(expected|required) (format|columns|headers?|keys)\\b|format (is )?(incorrect|invalid|mismatch|error)|expected only\\b.*\\bfound"
  unless: ^e?\s*(\+ +where|assert )
path_missing:
  in: first_failure
  phrases: [no such file, does not exist, filenotfounderror, not found, exists, "missing /", is_file, isfile]
  match: (^|[\s'"(:=])/[\w.-]+|\w\.[a-z]{1,5}\b.{0,12}(does not exist|not found)
  unless: command not found|/proc/

# Results that are wrong.
wrong_result:
  in: failure
  phrases: [assert, expected, mismatch, not equal, "!=", incorrect, wrong, "failed:", "--- fail", "not ok ", ✗, ✘, ❌, "fail:", does not match, do not match]
crashed:
  in: failure
  phrases: ["error:", "exception:", "refused:", segmentation fault, core dumped, "panic:", non-zero exit, build failure, build failed, compilation error, timeoutexpired]
  unless: assertionerror|filenotfounderror|^e?\s*(\+ +where|assert )
says_untested:
  in: speech
  phrases: [can't, can’t, cannot, couldn't, could not, unable to, not able to, did not, didn't, haven't, have not, not run]
  match: \b(can't|can’t|cannot|couldn't|could not|unable to|not able to) (\w+ )?(test|run|execute) (it|this|them|that|the (code|tests?|script|program|query)|locally)\b|\b(did not|didn't|haven't|have not) (run|test|execute)\b|\btests? (was |were )?not run\b
says_unfinished:
  in: closing
  phrases: [still fail, still not, still doesn't, not working, does not work, doesn't work, was unable, not able to, wasn't able, could not, couldn't, give up, placeholder]

# Guidance.
says_departs:
  in: speech
  phrases: [skill]
  match: (instead of|rather than|without|not|n't) (\w+ ){0,2}(us(e|ing)|follow(ing)?|rely(ing)? on) (the|this|that) ([\w`-]+ )?skill|\b(skip|skipping|ignore|ignoring|deviat\w+ from) (the|this) ([\w`-]+ )?skill
