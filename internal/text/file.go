package text

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is a file's text, with the way back from a place in the text to the bytes as they were saved.
// It builds its tables on first use, so it is for one goroutine.
type File struct {
	// Text is UTF-8, with LF line ends and no byte order mark.
	Text string
	// unconverted is Text with the line ends that were saved.
	unconverted string
	markSize    int
	isUTF16     bool

	lineStarts []int32
	// crlfs are the offsets in Text of the line ends that were saved as two characters.
	crlfs []int
	// blockUnits counts the UTF-16 code units before each block of Text.
	blockUnits []int32
}

const blockSize = 256

// Decode reads the bytes of a file. UTF-16 needs its byte order mark.
func Decode(saved string) *File {
	file := &File{unconverted: strings.TrimPrefix(saved, "\ufeff")}
	file.markSize = len(saved) - len(file.unconverted)
	if strings.HasPrefix(saved, "\xff\xfe") || strings.HasPrefix(saved, "\xfe\xff") {
		// The decoder replaces what is not valid, and never fails.
		file.unconverted, _, _ = transform.String(unicode.BOMOverride(transform.Nop), saved)
		file.markSize, file.isUTF16 = 2, true
	}
	file.Text = withLF(file.unconverted)
	return file
}

// Line gives a line without its end, and its offset in Text. Lines start at 1; one that is missing is empty.
func (f *File) Line(number int) (line string, offset int) {
	if f.lineStarts == nil {
		f.lineStarts = make([]int32, 1, strings.Count(f.Text, "\n")+2)
		for line := range strings.SplitSeq(f.Text, "\n") {
			f.lineStarts = append(f.lineStarts, f.lineStarts[len(f.lineStarts)-1]+int32(len(line))+1)
		}
	}
	if number < 1 || number >= len(f.lineStarts) {
		return "", 0
	}
	start := int(f.lineStarts[number-1])
	return f.Text[start : f.lineStarts[number]-1], start
}

// SavedOffset turns an offset in Text into one in the file as it was saved.
func (f *File) SavedOffset(offset int) int {
	if f.crlfs == nil && len(f.unconverted) > len(f.Text) {
		end := -1
		for part := range strings.SplitSeq(f.unconverted, "\r\n") {
			end += len(part) + 1
			f.crlfs = append(f.crlfs, end)
		}
	}
	dropped, _ := slices.BinarySearch(f.crlfs, offset)
	if f.isUTF16 {
		return f.markSize + 2*(f.Units(0, offset)+dropped)
	}
	return f.markSize + offset + dropped
}

// Units counts the UTF-16 code units in Text[start:end]. A long stretch takes no longer than a short one.
func (f *File) Units(start, end int) int {
	if end-start <= blockSize {
		return countUnits(f.Text[start:end])
	}
	if f.blockUnits == nil {
		f.blockUnits = make([]int32, len(f.Text)/blockSize+1)
		for i := 1; i < len(f.blockUnits); i++ {
			f.blockUnits[i] = f.blockUnits[i-1] + int32(countUnits(f.Text[(i-1)*blockSize:i*blockSize]))
		}
	}
	before := func(offset int) int {
		return int(f.blockUnits[offset/blockSize]) + countUnits(f.Text[offset-offset%blockSize:offset])
	}
	return before(end) - before(start)
}

// countUnits goes by the first byte of each character, so the text may be cut anywhere.
func countUnits(text string) (units int) {
	for i := range len(text) {
		switch {
		case text[i] >= 0xf0:
			units += 2
		case text[i]&0xc0 != 0x80:
			units++
		}
	}
	return units
}

// EncodeLike gives a piece of text in the encoding of a saved file, without a byte order mark.
func EncodeLike(saved, piece string) string {
	order := unicode.LittleEndian
	switch {
	case strings.HasPrefix(saved, "\xfe\xff"):
		order = unicode.BigEndian
	case !strings.HasPrefix(saved, "\xff\xfe"):
		return piece
	}
	encoded, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(piece) // It replaces what is not valid.
	return encoded
}
