package journeys

import (
	"testing"

	"github.com/blastradius/blastradius/internal/report"
)

const widgets = `<p id=said></p><script>const say = text => said.textContent = text</script>
	<div><label>Nickname</label><input oninput="say('nick ' + value)"></div>
	<div><label>City</label><input oninput="say('city ' + value)"></div>
	<p>Norway</p>
	<div><label>Country</label><div onclick="countries.hidden = false">Choose one</div>
		<div id=countries hidden onclick="say('country ' + event.target.textContent); hidden = true"><div>Chile</div><div>Norway</div></div></div>
	<div><label>Licence</label><input role=combobox oninput="licences.hidden = value != 'MIT'">
		<div id=licences role=listbox hidden><div role=option onclick="say('licence MIT'); licences.hidden = true">MIT</div></div></div>
	<input role=combobox placeholder=Search oninput="ariaExpanded = true; found.hidden = false">
	<ul id=found role=listbox hidden><li role=option onclick="say('suggested ' + ++this.value)"><div>left-trim</div><div>Trims text</div></ul>
	<a href="#page" onclick="say('link')">left-trim</a>
	<button onclick="ask.hidden = false">Remove</button>
	<div id=ask hidden><div style="position: fixed; inset: 0; background: #0008"></div>
		<div style="position: fixed; top: 5rem; background: white"><p>Sure?</p><button onclick="ask.hidden = true; say('removed')">Remove</button></div></div>`

func TestControlsWithoutRolesOrLabels(t *testing.T) {
	l := newLab(t, &site{html: map[string]string{"/": widgets}})
	l.steps(report.Passed, "",
		`Enter "Oslo" in the City field`, `I see "city Oslo"`,
		`Select "Norway" from the Country dropdown`, `I see "country Norway"`,
		`Choose "MIT" from Licence`, `I see "licence MIT"`,
		`Search for "left"`, `Select "left-trim" from the suggestions`, `Click "left-trim"`, `I see "suggested 2"`,
		`There is no dialog`, `Click Remove`, `Wait for the dialog to open`, `Confirm the removal`, `The dialog should be closed`, `I see "removed"`)
}

func TestARefusalSaysWhatWouldWork(t *testing.T) {
	l := newLab(t, &site{html: map[string]string{"/": widgets}})
	l.steps(report.NotRun, `nearest: textbox "Nickname"`, `fill the Nicknames field with Sam`)
	l.steps(report.NotRun, "`select \"OPTION\" from \"LABEL\"`", `sort by price`)
}
