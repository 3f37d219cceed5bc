package report

import "strconv"

// Count words a number of things: "1 pin", "2 pins".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// NameAndOthers words the first of some packages: "a", "a and 2 others".
func NameAndOthers(first string, others int) string {
	if others == 0 {
		return first
	}
	return first + " and " + Count(others, "other", "others")
}
