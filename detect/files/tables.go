package files

// Each table is a constant with spaces between its items, so a hook pays nothing to set it up.
// Those of names hold globs.

// Code and docs.
const (
	codeExts = ".go .py .pyx .js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .rs .java .kt .scala .c .h .cc .cpp .hpp " +
		".cs .rb .php .swift .m .ex .exs .erl .hs .ml .lua .dart .zig .clj .pl .r .jl " + scriptExts
	// scriptExts are the code that operates a system as often as it is part of one.
	scriptExts = ".sh .sql"
	docExts    = ".md .mdx .rst .adoc .txt"
	docNames   = "readme changelog license notice authors"
	// notDocNames end in .txt, but are read by a build.
	notDocNames = "constraints*.txt cmakelists.txt"
	// bareNames are files although they have no extension.
	bareNames = "Makefile Dockerfile Gemfile README"
	// changelogStems are a changelog's other names, and changelogExts the formats whose entries can be read.
	changelogStems = "changes history news releases release-notes release_notes"
	changelogExts  = ".md .markdown .rst .txt"
)

// Tests.
const (
	testNames = "*_test.* test_* *.test.* *.spec.* *_spec.* tests.* conftest.py"
	// testCodeNames hold only for code: test.yml may be anything.
	testCodeNames = "test.* test-*"
	testDirs      = "__tests__ testing unittest unittests spec specs e2e testutil testutils test-utils test_utils " +
		fixtureDirs
	fixtureDirs   = "testdata test_data test-data fixtures __fixtures__"
	snapshotDirs  = "__snapshots__"
	snapshotNames = "*.snap *.golden *.ambr"
)

// Packages.
const (
	manifestNames = "package.json composer.json go.mod cargo.toml pyproject.toml pipfile *.versions.toml pom.xml " +
		"setup.py setup.cfg *.gradle *.gradle.kts gemfile *.gemspec"
	requirementsNames = "*requirements*.txt *requirements*.in"
	lockfileNames     = "*.lock *.lockb *.lockfile *-lock.json *-lock.yaml *.lock.json *.lock.hcl " +
		"npm-shrinkwrap.json go.sum go.work.sum package.resolved"
	installedDirs = "node_modules vendor .venv .yarn"
	// copiedDirs hold other people's code, which no package manager put there.
	copiedDirs = "third_party"
)

// What a tool writes.
const (
	generatedNames = "*.pb.go *_pb2.py *_pb2_grpc.py *.min.js *.min.css *.js.map *.css.map *.generated.* *.pyc " +
		"*.tsbuildinfo"
	generatedDirs    = "node_modules __pycache__ __generated__"
	generatedTopDirs = "vendor dist"
	unreadableNames  = "*.min.* *.svg *.map *.snap"
	creditsNames     = "authors authors.* contributors contributors.* .mailmap"
)

// CI and deployment.
const (
	ciDirs  = ".circleci .buildkite .ci"
	ciNames = ".gitlab-ci.yml .travis.yml jenkinsfile azure-pipelines* bitbucket-pipelines.yml .cirrus.yml " +
		"codeowners"
	deploymentDirs  = "deploy deployment deployments k8s kubernetes helm terraform ansible infra"
	deploymentNames = "dockerfile* *.dockerfile docker-compose* compose.y*ml *.tf *.tfvars procfile fly.toml " +
		"vercel.json serverless.y*ml deploy*.sh"
)

// What agents call the files that they mean to throw away.
const (
	scratchTopDirs  = "tmp scratch .claude"
	scratchNames    = "repro.* repro_* reproduc* scratch* tmp_* temp_*"
	scratchTopNames = "debug* verify* check_* apply_* fix_* patch* tmp* temp.*"
	scratchExts     = ".log .out .bak .orig .tmp .patch .diff"
)
