version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling # unchecked Close, Fprintf and the like
  settings:
    depguard:
      # Imports run one way. Tests may reach upwards, to drive a package through its real callers.
      #   cmd > bot, authoring, recorder > triage > analysis > evidence > the rest
      rules:
        top:
          files: ["!$test", "!**/cmd/**", "!**/internal/{bot,authoring,recorder}/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/bot, desc: only cmd imports it }
            - { pkg: github.com/flaketriage/flaketriage/internal/authoring, desc: only cmd imports it }
            - { pkg: github.com/flaketriage/flaketriage/internal/recorder, desc: only cmd imports it }
            - { pkg: github.com/flaketriage/flaketriage/triage$, desc: its types are in triage/verdict }
        analysis:
          files: ["!$test", "!**/cmd/**", "!**/triage/*.go", "!**/internal/{authoring,analysis}/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/analysis, desc: the bot and the reports know only the verdict }
        evidence:
          files: ["!$test", "!**/triage/*.go", "!**/internal/{authoring,recorder,analysis,evidence}/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/evidence, desc: it is above this package }
        output:
          files: ["!$test", "!**/cmd/**", "!**/internal/{bot,authoring}/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/report, desc: analysis ends at the verdict }
        verdict:
          files: ["!$test", "**/triage/verdict/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage, desc: verdict imports nothing of ours }
        network:
          files: ["!$test", "!**/internal/bot/*.go", "!**/internal/{bot/github,recorder,testutil}/**"]
          deny:
            - { pkg: net/http, desc: only the bot and the recorder use the network }
        go-github:
          files: ["!$test", "!**/internal/{bot/github,testutil}/**"]
          deny:
            - { pkg: github.com/google/go-github, desc: only internal/bot/github talks to GitHub }
        client-go:
          files: ["!$test", "!**/internal/{recorder,testutil}/**"]
          deny:
            - { pkg: k8s.io, desc: only the recorder talks to a cluster }
        testutil:
          files: ["!$test", "!**/internal/testutil/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/testutil, desc: it is for tests }

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
