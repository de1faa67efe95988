package prose

import (
	"slices"
	"strings"
)

// The package managers of one language do the same job, so a project has one of them.
const (
	nodeManagers   List = "npm,pnpm,yarn,bun"
	pythonManagers List = "pip,uv,poetry,pipenv,pdm"
)

func isPackageManager(word string) bool { return nodeManagers.Has(word) || pythonManagers.Has(word) }

// rivals returns the package managers that a rule such as "always use pnpm" leaves no room for.
func (c Choice) rivals() []string {
	chosen := strings.Fields(strings.ToLower(strings.ReplaceAll(c.Chosen(), "`", "")))
	if len(chosen) == 0 {
		return nil
	}
	name := strings.TrimRight(chosen[0], ".!")
	if !isPackageManager(name) || List("here,only,always,everywhere,from now on").skip(chosen[1:]) < len(chosen)-1 {
		return nil
	}
	said := PhraseOf(c.Answer)
	isForOneUse := said.Has("for,when,if,or") && !said.Has(inThisRepo+",for everything") && c.Folder() == ""
	if said.IsNegated() || isForOneUse || c.GivesLeave() {
		return nil
	}
	family := nodeManagers
	if pythonManagers.Has(name) {
		family = pythonManagers
	}
	return slices.DeleteFunc(slices.Collect(family.items()), List(name).Has)
}
