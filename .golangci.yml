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
          files: ["**/detect/**", "!$test"]
          deny:
            - { pkg: beckon/cards, desc: "detect and cards are joined only by bridge" }
            - { pkg: beckon/bridge, desc: "bridge depends on detect, not the reverse" }
            - { pkg: beckon/internal/memory, desc: "a detector is handed decisions, and opens no store" }
            - { pkg: beckon/internal/turn, desc: "a detector reads no file and runs no git" }
            - { pkg: beckon/internal/loss, desc: "a detector reads no file and runs no git" }
        detectors:
          files: ["**/detect/**", "!**/detect/monitor/**", "!$test"]
          deny:
            - { pkg: beckon/detect/loop, desc: "only the monitor knows a detector" }
            - { pkg: beckon/detect/orient, desc: "only the monitor knows a detector" }
            - { pkg: beckon/detect/scope, desc: "only the monitor knows a detector" }
        cards:
          files: ["**/cards/**", "**/internal/records/**", "!$test"]
          deny:
            - { pkg: beckon/detect, desc: "detect and cards are joined only by bridge" }
            - { pkg: beckon/bridge, desc: "bridge depends on cards, not the reverse" }
        bridge:
          files: ["**/bridge/*.go", "!$test"]
          deny:
            - { pkg: beckon/bridge/, desc: "bridge declares interfaces and imports none of its subfolders" }
        plumbing:
          files: ["**/internal/sys/**", "**/config/**", "!$test"]
          deny:
            - { pkg: beckon/bridge, desc: "plumbing and config know no product rules" }
            - { pkg: beckon/cards, desc: "plumbing and config know no product rules" }
            - { pkg: beckon/detect, desc: "plumbing and config know no product rules" }
            - { pkg: beckon/internal/memory, desc: "plumbing and config know no product rules" }
            - { pkg: beckon/internal/turn, desc: "plumbing and config know no product rules" }
            - { pkg: beckon/internal/loss, desc: "plumbing and config know no product rules" }
        rooms:
          files:
            - "**/internal/memory/**"
            - "**/internal/model/**"
            - "**/internal/turn/**"
            - "**/internal/history/**"
            - "**/internal/loss/**"
            - "**/internal/rules/**"
            - "**/internal/evidence/**"
            - "!$test"
          deny:
            - { pkg: beckon/bridge, desc: "bridge uses these, not the reverse" }
        chat-libraries:
          files: ["!**/bridge/chat/*/**"]
          deny:
            - { pkg: github.com/go-telegram-bot-api, desc: "a chat library stays in its chat's folder" }
            - { pkg: github.com/bwmarrin/discordgo, desc: "a chat library stays in its chat's folder" }
            - { pkg: github.com/slack-go, desc: "a chat library stays in its chat's folder" }
        chats:
          files: ["!**/cmd/beckon/chats.go", "!$test"]
          list-mode: lax
          allow: [beckon/bridge/chat/internal]
          deny:
            - { pkg: beckon/bridge/chat/, desc: "only cmd/beckon/chats.go names a chat; use chat.Platforms" }
        relay:
          files: ["!**/bridge/relay/**", "!$test", "!**/internal/test/**"]
          deny:
            - { pkg: github.com/nats-io, desc: "NATS stays in the relay" }
        model:
          files: ["!**/internal/model/**", "!**/cmd/**"]
          deny:
            - { pkg: beckon/internal/model, desc: "no hook waits for a model" }
        store:
          files: ["!**/internal/records/**", "!**/internal/memory/*.go", "!**/internal/sys/boltfile/**", "!$test"]
          deny:
            - { pkg: go.etcd.io/bbolt, desc: "only records and memory open a database" }
            - { pkg: beckon/internal/sys/boltfile, desc: "only records and memory open a database" }
        records:
          files: ["!**/cards/**", "!**/bridge/*.go", "!**/bridge/relay/**", "!**/cmd/beckon/internal/setup/**", "!$test"]
          deny:
            - { pkg: beckon/internal/records, desc: "only cards, the router and the relay keep records in the store" }
        tests:
          files: ["!$test", "!**/internal/test/**"]
          deny:
            - { pkg: beckon/internal/test, desc: "fakes, fixtures and the kit are for tests" }
