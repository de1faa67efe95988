package files

import "beckon/internal/sys/lex"

// What a tool makes again if it is deleted.
const (
	cacheDirs = "node_modules __pycache__ .venv .tox .nox .pytest_cache .mypy_cache .ruff_cache .cache .next .nuxt " +
		".svelte-kit .turbo .parcel-cache .vite .astro .angular .gradle .dart_tool .nyc_output .pnpm-store " +
		".zig-cache .docusaurus .expo deriveddata"
	cacheNames = ".ds_store thumbs.db *.pyc *.o *.class *.tsbuildinfo .eslintcache nohup.out *.swp"
	// outputDirs and outputNames could as well be sources, unless git ignores them.
	outputDirs = "dist build .build _build out .output target bin obj coverage htmlcov vendor venv deps pods tmp " +
		".tmp temp log logs cache gen generated _site .terraform test-results playwright-report storybook-static"
	outputNames = "*.log *.out *.tmp *.pid *.exe *.dll *.so *.dylib *.a *.jar *.war *.whl *.test *.prof *.map " +
		".coverage coverage.* *.gen.* next-env.d.ts"
)

// IsCache reports whether the file is one that tools keep for themselves, and make again.
func (p Path) IsCache() bool { return p.Under(cacheDirs) || p.Named(cacheNames) }

// IsOutput reports whether a file that git ignores is what a build or a run leaves, as opposed to an .env.
func (p Path) IsOutput() bool {
	isNamedSo := p.Under(outputDirs) || p.Named(outputNames) || lex.Has(p.Full, ".egg-info/", ".husky/_/")
	return isNamedSo || p.IsCache() || p.IsGenerated()
}
