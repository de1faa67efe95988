version: "2"

run:
  build-tags: [e2e]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gochecknoinits, godot, misspell, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      ignore-rules: [mdoe, hnit] # Typed wrong on purpose, in tests.
    staticcheck:
      checks: [all, -ST1005] # Errors may start with a platform's name.
    depguard:
      rules:
        detect:
          files: ["**/detect/**"]
          deny:
            - { pkg: beckon/cards, desc: "detect and cards are joined only by bridge" }
            - { pkg: beckon/bridge, desc: "bridge depends on detect, not the reverse" }
        cards:
          files: ["**/cards/**"]
          deny:
            - { pkg: beckon/detect, desc: "detect and cards are joined only by bridge" }
            - { pkg: beckon/bridge, desc: "bridge depends on cards, not the reverse" }
        bridge:
          files: ["**/bridge/*.go", "!$test"]
          deny:
            - { pkg: beckon/bridge/, desc: "bridge declares interfaces and imports none of its subfolders" }
        plumbing:
          files: ["**/internal/**", "**/config/**", "!**/bridge/**", "!$test"]
          deny:
            - { pkg: beckon/bridge, desc: "plumbing and config know no product rules" }
            - { pkg: beckon/cards, desc: "plumbing and config know no product rules" }
            - { pkg: beckon/detect, desc: "plumbing and config know no product rules" }
        telegram:
          files: ["!**/bridge/chat/telegram/**"]
          deny:
            - { pkg: github.com/go-telegram-bot-api, desc: "a chat library stays in its own folder" }
        discord:
          files: ["!**/bridge/chat/discord/**"]
          deny:
            - { pkg: github.com/bwmarrin/discordgo, desc: "a chat library stays in its own folder" }
        slack:
          files: ["!**/bridge/chat/slack/**"]
          deny:
            - { pkg: github.com/slack-go, desc: "a chat library stays in its own folder" }
        relay:
          files: ["!**/bridge/chat/relay/**", "!$test", "!**/internal/fakenet/**"]
          deny:
            - { pkg: github.com/nats-io, desc: "a chat library stays in its own folder" }
        model:
          files: ["!**/bridge/consult/**", "!**/bridge/setup/**", "!**/cmd/**", "!**/detect/llm/**"]
          deny:
            - { pkg: beckon/detect/llm, desc: "no hook waits for a model" }
        store:
          files: ["!**/cards/**", "!**/detect/memory/**", "!**/internal/boltfile/**", "!**/internal/secretrun/**"]
          deny:
            - { pkg: go.etcd.io/bbolt, desc: "only cards and memory open their stores" }
            - { pkg: beckon/internal/boltfile, desc: "only cards and memory open their stores" }
        fakes:
          files: ["!$test", "!**/internal/fake*/**", "!**/internal/fixture/**"]
          deny:
            - { pkg: beckon/internal/fake, desc: "fakes are for tests" }
            - { pkg: beckon/internal/fixture, desc: "fixtures are for tests" }
            - { pkg: beckon/internal/testkit, desc: "the test kit is for tests" }
