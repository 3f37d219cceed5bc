version: "2"

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
  exclusions:
    presets: [comments, std-error-handling]
  settings:
    errcheck:
      # A bufio.Writer keeps its first error, and Flush returns it.
      exclude-functions: [(*bufio.Writer).WriteString, (*bufio.Writer).WriteByte]
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        stages:
          files: ["**/stages/**", "!**/stages/deps/formats/**", "!$test"]
          deny:
            - {pkg: github.com/blastradius/blastradius/stages, desc: stages meet only in pipeline}
            - {pkg: github.com/blastradius/blastradius/pipeline, desc: imports run one way}
            - {pkg: github.com/blastradius/blastradius/reporters, desc: imports run one way}
        formats:
          files: ["**/stages/deps/formats/**", "!$test"]
          list-mode: lax
          allow: [github.com/blastradius/blastradius/stages/deps/formats]
          deny:
            - {pkg: github.com/blastradius/blastradius/stages, desc: stages meet only in pipeline}
            - {pkg: github.com/blastradius/blastradius/pipeline, desc: imports run one way}
            - {pkg: github.com/blastradius/blastradius/reporters, desc: imports run one way}
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - {pkg: github.com/blastradius/blastradius/stages, desc: imports run one way}
            - {pkg: github.com/blastradius/blastradius/pipeline, desc: imports run one way}
            - {pkg: github.com/blastradius/blastradius/reporters, desc: imports run one way}
        reporters:
          files: ["**/reporters/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/blastradius/blastradius/internal/report
            - github.com/blastradius/blastradius/internal/ecosystem
            - github.com/blastradius/blastradius/internal/lists
            - github.com/blastradius/blastradius/internal/openvex
            - github.com/blastradius/blastradius/internal/text
          deny:
            - {pkg: github.com/blastradius/blastradius, desc: reporters render documents and call no stage}
        remote:
          files: ["$all", "!**/cmd/internal/cli/**", "!**/internal/remote/**", "!$test"]
          deny:
            - {pkg: github.com/blastradius/blastradius/internal/remote, desc: take a small interface instead}
        yaml:
          files: ["$all", "!**/internal/yamldoc/**", "!$test"]
          deny:
            - {pkg: github.com/goccy/go-yaml, desc: internal/yamldoc is the one door to the YAML library}
