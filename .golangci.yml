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
    - nolintlint
    - revive
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling # unchecked Close, Fprintf and the like
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports run one way. Tests may reach upwards, to drive a package through its real callers.
      #   cmd → bot → {github, tracker, report, triage}
      #   triage → diagnose → {rule, graph} → snapshot → artifact
      rules:
        go-github:
          files: ["!$test", "!**/internal/bot/github/**", "!**/internal/testutil/fakegithub/**"]
          deny:
            - { pkg: github.com/google/go-github, desc: only internal/bot/github talks to GitHub }
        fake:
          files: ["!$test", "!**/internal/testutil/fakegithub/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/testutil/fakegithub, desc: the fake is for tests }
        below-bot:
          files: ["!$test", "**/internal/**", "!**/internal/bot/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/bot, desc: only cmd imports bot }
            - { pkg: github.com/flaketriage/flaketriage/triage$, desc: only cmd and bot import triage; its types are in triage/verdict }
        pure:
          files: ["!$test", "**/internal/{tracker,report}/**"]
          deny:
            - { pkg: net/http, desc: tracker and report do no I/O }
            - { pkg: github.com/flaketriage/flaketriage/internal/bot/github, desc: github carries out plans and is not called by their makers }
        analysis:
          files: ["!$test", "**/triage/*.go", "**/internal/{diagnose,rule,graph,snapshot,logs,kubetext,testlog,artifact}/**"]
          deny:
            - { pkg: net/http, desc: analysis never touches the network }
            - { pkg: github.com/flaketriage/flaketriage/internal/bot, desc: analysis knows nothing of GitHub }
            - { pkg: github.com/flaketriage/flaketriage/internal/bot/github, desc: analysis knows nothing of GitHub }
            - { pkg: github.com/flaketriage/flaketriage/internal/bot/tracker, desc: analysis knows nothing of GitHub }
            - { pkg: github.com/flaketriage/flaketriage/internal/report, desc: analysis ends at the Verdict }
        below-diagnose:
          files: ["!$test", "**/internal/{rule,graph,snapshot,logs,kubetext,testlog,artifact}/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/analysis/diagnose, desc: diagnose is above this package }
        below-rules:
          files: ["!$test", "**/internal/{snapshot,logs,kubetext,testlog,artifact}/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/analysis/rule, desc: rule is above this package }
            - { pkg: github.com/flaketriage/flaketriage/internal/analysis/graph, desc: graph is above this package }
        below-snapshot:
          files: ["!$test", "**/internal/{logs,kubetext,testlog,artifact}/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage/internal/evidence, desc: snapshot is above this package }
        leaves:
          list-mode: lax
          files: ["!$test", "**/internal/{config,kinds,redact,markup,strictyaml,tree}/**"]
          allow:
            - github.com/flaketriage/flaketriage/internal/markup
            - github.com/flaketriage/flaketriage/internal/redact
            - github.com/flaketriage/flaketriage/internal/strictyaml
            - github.com/flaketriage/flaketriage/triage/verdict
          deny:
            - { pkg: github.com/flaketriage/flaketriage, desc: a leaf imports only other leaves }
        verdict:
          files: ["!$test", "**/triage/verdict/**"]
          deny:
            - { pkg: github.com/flaketriage/flaketriage, desc: verdict imports nothing of ours }

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
