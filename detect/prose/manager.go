package prose

// The package managers of one language do the same job, so a project has one of them.
const (
	nodeManagers   List = "npm,pnpm,yarn,bun"
	pythonManagers List = "pip,uv,poetry,pipenv,pdm"
)

func isPackageManager(word string) bool { return nodeManagers.Has(word) || pythonManagers.Has(word) }
