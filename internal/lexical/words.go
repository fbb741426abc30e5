package lexical

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// eachWord calls visit with the runs of letters and digits in text. Scripts
// that are written without spaces give each pair of neighbouring characters.
func eachWord(text string, visit func(word string)) {
	text = strings.ToLower(text)
	start, previous := -1, -1 // where the current word and the last unspaced character begin
	for i, r := range text + " " {
		unspaced := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		inWord := !unspaced && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
		switch {
		case inWord && start < 0:
			start = i
		case !inWord && start >= 0:
			visit(text[start:i])
			start = -1
		}
		if unspaced && previous >= 0 {
			visit(text[previous : i+len(string(r))])
		}
		if previous = -1; unspaced {
			previous = i
		}
	}
}

// Stems returns the words of a text that can name a subject, in order, in the
// form under which they are compared.
func Stems(text string) (stems []string) {
	eachWord(text, func(word string) {
		if s := stem(word); s != "" {
			stems = append(stems, s)
		}
	})
	return stems
}

// stem returns the form under which a word is compared, or "" for a word that
// says nothing about a subject.
func stem(word string) string {
	if len(word) < 2 || english.IsStopWord(word) || strings.Trim(word, "0123456789") == "" {
		return ""
	}
	return english.Stem(word, true)
}
