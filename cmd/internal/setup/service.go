package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Service is `watch` under the user's service manager.
type Service struct {
	machine Machine
	manager
}

// manager is how one service manager is told about the service.
type manager struct {
	file string
	// definition is the file's content.
	definition func(binary string, environment [][2]string) string
	// Each of these is a command line; running succeeds only while the service is loaded.
	register, unregister [][]string
	start, stop, running []string
	// log says where its output goes.
	log string
}

// Service finds the manager of this operating system.
func (m Machine) Service() (Service, error) {
	switch m.OS {
	case "linux":
		return Service{m, m.systemd()}, nil
	case "darwin":
		return Service{m, m.launchd(os.Getuid())}, nil
	default:
		return Service{}, errors.New("a service needs systemd or launchd: have your scheduler run `blastradius watch --once` instead")
	}
}

// Install defines the service, to start at each login. One that is running starts again as newly defined.
func (s Service) Install(ctx context.Context) error {
	if s.machine.onPath(s.start[0]) == "" {
		return fmt.Errorf("%s is not on PATH: have your scheduler run `blastradius watch --once` instead", s.start[0])
	}
	binary, err := s.machine.lastingBinary()
	if err != nil {
		return err
	}
	definition := snapshot{s.definition(binary, s.machine.serviceEnvironment()), true}
	if err := errors.Join(os.MkdirAll(string(s.machine.Home), 0o700), definition.save(s.file)); err != nil {
		return err
	}
	if err := s.run(ctx, s.register...); err != nil {
		return fmt.Errorf("%s is written, but %w", s.file, err)
	}
	if s.run(ctx, s.running) == nil {
		s.machine.say("Wrote %s, and restarting the service.", s.file)
		return s.run(ctx, s.stop, s.start)
	}
	s.machine.say("Wrote %s. It starts at each login, or now with `blastradius service start`.", s.file)
	return nil
}

// Start starts it now, unless it is running.
func (s Service) Start(ctx context.Context) error {
	if _, err := os.Stat(s.file); err != nil {
		return errors.New("the service is not installed: run `blastradius service install`")
	}
	if s.run(ctx, s.running) != nil {
		if err := s.run(ctx, s.start); err != nil {
			return err
		}
	}
	s.machine.say("The service is running. Its log: %s", s.log)
	return nil
}

// Stop stops it until the next login.
func (s Service) Stop(ctx context.Context) error {
	if s.run(ctx, s.running) == nil {
		if err := s.run(ctx, s.stop); err != nil {
			return err
		}
	}
	s.machine.say("The service is not running.")
	return nil
}

// Uninstall stops it, and removes its definition even if the manager cannot be reached.
func (s Service) Uninstall(ctx context.Context) error {
	if _, err := os.Stat(s.file); err != nil {
		s.machine.say("The service is not installed.")
		return nil
	}
	err := errors.Join(s.Stop(ctx), s.run(ctx, s.unregister...))
	if removeErr := (snapshot{}).save(s.file); removeErr != nil {
		return errors.Join(err, removeErr)
	}
	s.machine.say("Removed %s", s.file)
	return err
}

func (s Service) run(ctx context.Context, commands ...[]string) error {
	for _, words := range commands {
		program := s.machine.onPath(words[0])
		if program == "" {
			return fmt.Errorf("%s is not on PATH", words[0])
		}
		if _, err := output(exec.CommandContext(ctx, program, words[1:]...)); err != nil {
			return fmt.Errorf("`%s` failed: %w", strings.Join(words, " "), err)
		}
	}
	return nil
}

// serviceEnvironment carries over what watch depends on, since a service manager starts it with next to nothing.
func (m Machine) serviceEnvironment() [][2]string {
	environment := [][2]string{{"BLASTRADIUS_HOME", string(m.Home)}}
	for _, variable := range []string{
		"PATH", "BLASTRADIUS_OSV_API_URL", "BLASTRADIUS_OSV_BULK_URL", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
	} {
		if value := m.Getenv(variable); value != "" {
			environment = append(environment, [2]string{variable, value})
		}
	}
	return environment
}
