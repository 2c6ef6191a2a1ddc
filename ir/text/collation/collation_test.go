package collation

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/incql/incql/ir/diag"
)

func draw(random *rand.Rand, alphabet string, longest int) string {
	letters, text := []rune(alphabet), make([]rune, random.IntN(longest+1))
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

func compare(t *testing.T, collation, a, b string) int {
	t.Helper()
	key := diag.Must(KeyOf(collation))
	return bytes.Compare(diag.Must(key(nil, a)), diag.Must(key(nil, b)))
}

func TestEachModifierIgnoresWhatItNames(t *testing.T) {
	random, unaccented := rand.New(rand.NewPCG(1, 2)), strings.NewReplacer("é", "e", "É", "E", "ü", "u", "Ü", "U")
	for range 200 {
		text := draw(random, "aeuzAEUZéÉüÜ1 -", 6)
		for other, ignoredBy := range map[string][]string{
			strings.ToUpper(text):    {"UTF8_LCASE", "UNICODE_CI", "UNICODE_CI_AI"},
			unaccented.Replace(text): {"UNICODE_AI", "UNICODE_CI_AI"},
			text + " ":               {"UTF8_BINARY_RTRIM", "UNICODE_RTRIM"},
		} {
			for _, collation := range []string{
				"UTF8_BINARY", "UTF8_BINARY_RTRIM", "UTF8_LCASE", "UNICODE", "UNICODE_RTRIM", "UNICODE_CI", "UNICODE_AI",
				"UNICODE_CI_AI",
			} {
				want := other == text || slices.Contains(ignoredBy, collation)
				if got := compare(t, collation, text, other) == 0; got != want {
					t.Fatalf("%s: %q = %q is %v", collation, text, other, got)
				}
			}
		}
	}
}

func TestWhatMightDifferFromSparkIsRefused(t *testing.T) {
	_, ofLanguage := KeyOf("ja")
	_, ofCharacter := diag.Must(KeyOf("UNICODE"))(nil, "a日")
	for _, err := range []error{ofLanguage, ofCharacter} {
		if err == nil || !diag.From(err).IsRefusal() {
			t.Error(err)
		}
	}
}

func TestMatchesAreTheEqualRunsOfWholeCharacters(t *testing.T) {
	const alphabet = "iIİ\u0307σςΣaA"
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		text, part := draw(random, alphabet, 8), draw(random, alphabet, 3)
		var got, want [][2]int
		for start, end := range NewLowered(text).Matches(part) {
			got = append(got, [2]int{start, end})
		}
		for start := range text {
			for length, r := range text[start:] {
				if end := start + length + utf8.RuneLen(r); compare(t, "UTF8_LCASE", text[start:end], part) == 0 {
					want = append(want, [2]int{start, end})
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q in %q: %v, want %v", part, text, got, want)
		}
	}
}
