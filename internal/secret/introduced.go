package secret

import "strings"

// An introducer is a fixed text that a secret follows.
type introducer struct {
	text string
	// rare is the place in text of the byte that is searched for.
	rare int
	// find is given the place after text, and returns an empty span for no secret.
	find func(s string, at int) span
}

// scans group introducers by a byte that they share, which starts a word or is in none.
var scans = []struct {
	rare        byte
	introducers []introducer
}{
	{'B', []introducer{{"Bearer ", 0, credential}}},
	{'P', []introducer{{"PASSWORD '", 0, quotedPassword}}},
	{'<', []introducer{{"<password>", 0, elementText}}},
	{'K', []introducer{{"PRIVATE KEY-----", 8, keyBlock}, {"PRIVATE KEY BLOCK-----", 8, keyBlock}}},
	{'-', []introducer{
		{"--password ", 0, flagValue(password)}, {"--token ", 0, flagValue(token)}, {"--api-key ", 0, flagValue(token)},
		{"-u ", 0, userValue}, {"--user ", 0, userValue}, {"-p", 0, shortPassword},
	}},
}

func findIntroduced(s string, spans []span) []span {
	for _, scan := range scans {
		for at := 0; ; at++ {
			skipped := strings.IndexByte(s[at:], scan.rare)
			if skipped < 0 {
				break
			}
			if at += skipped; at > 0 && word[s[at-1]] && word[scan.rare] { // inside a word
				at = word.end(s, at) - 1
				continue
			}
			for _, intro := range scan.introducers {
				if start := at - intro.rare; start >= 0 && strings.HasPrefix(s[start:], intro.text) {
					if found := intro.find(s, start+len(intro.text)); found.end > found.start {
						spans, at = append(spans, found), found.end-1
						break
					}
				}
			}
		}
	}
	return spans
}

func credential(s string, at int) span {
	end := encoded.end(s, at)
	if value := strings.TrimRight(s[at:end], "."); len(value) >= 12 && looksRandom(value) {
		return span{at, at + len(value)}
	}
	return span{}
}

// keyBlock takes what follows the opening line of a PEM key, up to its closing
// line or, if the text was cut, to the end of what looks like one.
func keyBlock(s string, at int) span {
	if !strings.Contains(s[max(0, at-48):at], "-----BEGIN ") {
		return span{}
	}
	end := at
	for end < len(s) && pem[s[end]] && !strings.HasPrefix(s[end:], "-----") {
		end++
	}
	for field := range strings.FieldsSeq(s[at:end]) {
		if len(field) >= 40 {
			return span{at, end}
		}
	}
	return span{}
}

// pem are the bytes of a PEM body: base 64, headers, escapes and the marks
// with which tools number or diff lines.
var pem = classOf(lowers + uppers + digits + "+/=\\\r\n\t :,-|→")

func flagValue(kind keyKind) func(string, int) span {
	return func(s string, at int) span { return valueAt(s, at, key{kind: kind}) }
}

// userValue takes the password of curl's USER:PASSWORD.
func userValue(s string, at int) span {
	line := s[max(0, at-300):at]
	if !strings.Contains(line[strings.LastIndexByte(line, '\n')+1:], "curl ") || at == len(s) {
		return span{}
	}
	if s[at] == '"' || s[at] == '\'' {
		at++
	}
	if at = userName.end(s, at); !strings.HasPrefix(s[at:], ":") {
		return span{}
	}
	return valueAt(s, at+1, key{kind: password, literal: true})
}

// shortPassword takes the password that MySQL's programs, sshpass and docker login are given with -p.
func shortPassword(s string, at int) span {
	before := s[max(0, at-200):at]
	before = before[strings.LastIndexAny(before, "\n;|&")+1:]
	if strings.HasSuffix(before, "sshpass -p") || strings.Contains(before, "docker login ") && strings.HasSuffix(before, " -p") {
		at = blanks.end(s, at)
	} else if !strings.HasSuffix(before, " -p") || !strings.Contains(before, "mysql") && !strings.Contains(before, "mariadb") || !strings.Contains(before, " -u") {
		return span{}
	}
	return valueAt(s, at, key{kind: password, literal: true})
}

func quotedPassword(s string, at int) span { return valueAt(s, at-1, key{kind: password}) }

func elementText(s string, at int) span {
	value, _, closed := strings.Cut(s[at:min(len(s), at+200)], "</")
	if !closed || isPlaceholder(value) || strings.ContainsAny(value, "<\n") {
		return span{}
	}
	return span{at, at + len(value)}
}
