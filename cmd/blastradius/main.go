// Command blastradius tells people and their coding agents what a change will break, before it happens.
package main

import (
	"context"
	"os"
	"time"

	"github.com/blastradius/blastradius/cmd/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: time.Now,
	}))
}
