package diag

import (
	"iter"
	"strconv"
	"strings"
)

// longestSuggestion bounds the quadratic comparison of two names.
const longestSuggestion = 128

// Closest returns the candidate that name is most likely a misspelling of, or "".
func Closest(name string, candidates iter.Seq[string]) string {
	if len(name) > longestSuggestion {
		return ""
	}
	allowed := min(len(name)/3, 2)
	lower := strings.ToLower(name)
	best, bestDistance := "", allowed+1
	for candidate := range candidates {
		if gap := len(candidate) - len(name); gap > allowed || -gap > allowed {
			continue
		}
		distance := editDistance(lower, strings.ToLower(candidate))
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b string) int {
	var rows [3][longestSuggestion + 3]int
	for i := 0; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		for j := 0; j <= len(b); j++ {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = above[j-1]
			default:
				row[j] = 1 + min(above[j], row[j-1], above[j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					row[j] = min(row[j], twoAbove[j-2]+1)
				}
			}
		}
	}
	return rows[len(a)%3][len(b)]
}

// DidYouMean returns the end of a message that offers name, or "" if there is none to offer.
func DidYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "; did you mean " + strconv.Quote(name) + "?"
}
