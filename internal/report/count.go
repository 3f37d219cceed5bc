package report

import "strconv"

// Count words a number of things: "1 pin", "2 pins".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
