package shell

// What is known of programs. Each table is a constant with spaces between its items,
// so a hook pays nothing to set it up. A program that is in none may do anything.

// Programs that start another.
const (
	launchers = "sudo env time timeout nice nohup exec npx bunx uvx"
	// These do so after `run`, and after `exec`.
	runLaunchers  = "uv poetry pipenv pdm hatch"
	execLaunchers = "bundle pnpm"
	// flagsBeforeVerb take a value, which is not the verb.
	flagsBeforeVerb = "-C -c --prefix --filter --cwd"
)

// Programs that only look.
const (
	fileViewers = "cat head tail nl less wc"
	searchers   = "grep egrep rg ag fd locate which ls tree"
	// monitors show something that changes by itself.
	monitors = "tail ps pgrep jobs date squeue journalctl"
	sleepers = "sleep wait"
	lookers  = "cd pushd popd pwd echo printf : true false test [ set uniq cut tr stat file diff cmp jq type du df " +
		"env printenv basename dirname realpath " + fileViewers + " " + searchers + " " + monitors + " " + sleepers
)

// Programs that change files.
const (
	streamEditors = "sed gsed perl"
	rewriters     = "ed ex sd sponge fastmod"
	// switchesBeforeInPlace take no value, so an i after them is still a switch, as in -Ei or -0777pi.
	switchesBeforeInPlace = "Ernplazsuw0123456789"
	// formatters rewrite files unless they are told only to report, and flagFormatters only when given -w.
	formatters     = "black isort rustfmt"
	flagFormatters = "gofmt gofumpt goimports shfmt prettier"
	formatVerbs    = "fmt format"
	reportOnly     = "--check --check-only --diff"
	// changeArgs mean a change whatever the program, as in `apt install` or `eslint --fix`.
	changeArgs = "install add tidy --write --fix"
	// mendFlags tell a check that it may write.
	mendFlags = "-u -w --write --init"
)

// Package managers.
const (
	nodeManagers    = "npm pnpm yarn bun"
	packageManagers = nodeManagers + " pip pip3 uv poetry pipenv pdm go cargo bundle gem composer"
	// bareInstallers install when they are given no verb.
	bareInstallers = "yarn bundle"
	addVerbs       = "install i add get require"
	dropVerbs      = "uninstall remove rm"
	installVerbs   = addVerbs + " " + dropVerbs + " ci mod update upgrade lock sync"
	// packageQueries follow `go mod` or `uv pip`, and change nothing.
	packageQueries = "graph why verify list show freeze"
)

// Tests and other checks.
const (
	testRunners = "pytest py.test unittest tox nox jest vitest mocha ava rspec phpunit ctest gotestsum"
	jvmBuilders = "mvn mvnw gradle gradlew"
	// goalRunners take several tasks at once.
	goalRunners = "make " + jvmBuilders
	taskRunners = goalRunners + " " + nodeManagers +
		" go cargo deno just task dotnet swift mix rake bazel composer flutter sbt"
	frameworks    = "playwright rails"
	scriptRunners = "node sh bash ruby php"
	testTasks     = "test tests spec nextest runtests run_tests run-tests verify"
	// checkScripts are a project's own runners, as in `manage.py test` or `build.js`.
	checkScripts = "test tests runtests build check lint"
	linters      = "tsc eslint mypy pyright flake8 pylint golangci-lint staticcheck shellcheck"
	checkVerbs   = "build check vet lint typecheck clippy compile list ls doc version"
	versionArgs  = "--version -version version -v -V"

	// describingFlags keep a test runner from running any test.
	describingFlags = "--version --help -h --list -list --listTests --list-tests --collect-only --co --fixtures " +
		"--markers --showConfig --show-only --dry-run --no-run --clearCache"

	// neverTest run no tests, and nor does any program with one of the neverTestVerbs, except the jvmBuilders.
	neverTest = "source . beckon curl wget open kill pip pip3 apt apt-get brew ruff rubocop py_compile " +
		linters + " " + formatters + " " + flagFormatters
	neverTestVerbs = "build vet lint fmt format typecheck clippy compile install add mod get"
)

// Clients of something that runs elsewhere.
const (
	forgeClients   = "gh glab"
	serviceClients = forgeClients + " kubectl docker systemctl aws gcloud az beckon"
	statusArgs     = "view list watch checks status get describe logs ps wait show"
	// forgeDownloads write into the project, and forgeChecks may show how its tests went.
	forgeDownloads = "checkout clone download"
	forgeChecks    = "run checks ci"
)

// The verbs of git.
const (
	gitSearches = "grep ls-files"
	// gitSparesFiles leave the working tree as it is.
	gitSparesFiles = gitSearches + " status diff log show blame ls-tree rev-parse branch remote describe shortlog " +
		"fetch push add commit tag config reflog"
	gitMoves   = "bisect rebase cherry-pick revert am merge pull"
	gitChanges = gitMoves + " apply checkout switch restore reset stash commit add mv rm clean"
)

// scriptEscapes are the words without which an inline script cannot write a file.
const scriptEscapes = "require import open exec eval fs process $ `"
