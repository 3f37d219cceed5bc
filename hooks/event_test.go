package hooks

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestCopilotsEditMayBeAPatch(t *testing.T) {
	in := payload{
		Event: "PreToolUse", Dir: "/repo", Tool: "Edit",
		Input: json.RawMessage(`"*** Begin Patch\n*** Update File: Dockerfile\n@@\n-FROM node:18\n+FROM node:22\n*** End Patch\n"`),
	}
	want := []touch{{path: "/repo/Dockerfile", writes: true, edits: []replacement{{OldString: "FROM node:18", NewString: "FROM node:22"}}}}
	if got := in.event().touches; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
