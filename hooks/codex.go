package hooks

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
)

// transcriptRecord is one line of a Codex transcript.
type transcriptRecord struct {
	Type    string `json:"type"`
	Payload struct {
		Dir    string `json:"cwd"`
		CallID string `json:"call_id"`
		// Arguments is JSON in a string.
		Arguments string `json:"arguments"`
	} `json:"payload"`
}

// codexFolder is the folder in which Codex will run a shell call. Some versions report the session's folder and
// leave out the call's workdir, but they write the call to the transcript before they start the hook.
func codexFolder(transcript, callID, reported string) string {
	const recent, whole = 64 << 10, 64 << 20
	if transcript == "" || callID == "" {
		return reported
	}
	isCall := func(r transcriptRecord) bool { return r.Payload.CallID == callID && r.Payload.Arguments != "" }
	call, found := lastRecord(transcript, recent, callID, isCall)
	if !found {
		call, _ = lastRecord(transcript, 16*recent, callID, isCall)
	}
	var input toolInput
	if json.Unmarshal([]byte(call.Payload.Arguments), &input) != nil || input.WorkDir == "" {
		return reported
	}
	if filepath.IsAbs(input.WorkDir) {
		return filepath.Clean(input.WorkDir)
	}
	// Other versions have already applied the workdir to the reported folder, so it is no base for a relative one.
	isTurn := func(r transcriptRecord) bool { return r.Type == "turn_context" || r.Type == "session_meta" }
	if turn, _ := lastRecord(transcript, whole, `"cwd"`, isTurn); turn.Payload.Dir != "" {
		reported = turn.Payload.Dir
	}
	return filepath.Join(reported, input.WorkDir)
}

// lastRecord searches the last bytes of a transcript, and decodes only the lines that contain the hint.
func lastRecord(transcript string, size int64, hint string, wanted func(transcriptRecord) bool) (transcriptRecord, bool) {
	for _, line := range slices.Backward(bytes.Split(tail(transcript, size), []byte("\n"))) {
		var record transcriptRecord
		if bytes.Contains(line, []byte(hint)) && json.Unmarshal(line, &record) == nil && wanted(record) {
			return record, true
		}
	}
	return transcriptRecord{}, false
}

// tail is empty for a file that cannot be read.
func tail(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	end := make([]byte, min(size, info.Size()))
	n, _ := file.ReadAt(end, info.Size()-int64(len(end))) // A line that is cut short does not decode.
	return end[:n]
}
