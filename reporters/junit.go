package reporters

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

type junitSuite struct {
	XMLName    xml.Name        `xml:"testsuite"`
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a run as one test suite.
func JUnit(w io.Writer, result report.Journeys) error {
	failed := result.Count(report.Failed)
	encoded, err := xml.MarshalIndent(junitSuite{
		Name: "blastradius", Tests: len(result.Tests), Failures: failed, Skipped: len(result.Tests) - failed - result.Count(report.Passed),
		Time: junitTime(result.Duration), Properties: junitProperties(result), Cases: mapped(result.Tests, junitCaseOf),
	}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	}
	return err
}

func junitProperties(result report.Journeys) []junitProperty {
	var properties []junitProperty
	if score, ok := result.Score(); ok {
		properties = append(properties, junitProperty{"score", strconv.Itoa(score)})
	}
	properties = append(properties, junitProperty{"llm_calls", strconv.Itoa(result.Spend.Calls)})
	if result.Spend.Tokens > 0 || result.Spend.Uncounted == 0 {
		properties = append(properties, junitProperty{"llm_tokens", strconv.Itoa(result.Spend.Tokens)})
	}
	if result.Incomplete != "" {
		properties = append(properties, junitProperty{"incomplete", "true"}, junitProperty{"incomplete_reason", result.Incomplete})
	}
	return properties
}

func junitCaseOf(test report.Journey) junitCase {
	c := junitCase{Class: test.File, Name: test.Summary, Time: junitTime(test.Duration)}
	step, _ := test.Stop()
	switch test.Outcome {
	case report.Passed:
	case report.Failed:
		c.Failure = &junitMessage{stopped(test), join("\n", stopped(test), strings.Join(step.Actions, "\n"), test.ScreenshotFile)}
	default:
		c.Skipped = &junitMessage{Message: join(": ", string(test.Outcome), stopped(test))}
	}
	return c
}

func junitTime(length time.Duration) string { return fmt.Sprintf("%.3f", length.Seconds()) }
