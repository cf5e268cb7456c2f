version: "2"

run:
  build-tags: [servers, window, wine]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    misspell:
      # Crawlers accept these misspelt keys, so the code has to name them.
      ignore-rules: [dissallow, dissalow, disalow, diasllow, disallaw]
  exclusions:
    # Errors from Close and from printing need no handling.
    presets: [std-error-handling]

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
