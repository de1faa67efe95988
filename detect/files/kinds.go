package files

import (
	"path"
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// IsCode reports whether the file is in a programming language. Tests are code too.
func (p Path) IsCode() bool { return lex.Among(p.Ext, codeExts) }

// IsDoc reports whether the file is written for people to read.
func (p Path) IsDoc() bool {
	if p.Ext == ".txt" && (p.IsRequirements() || p.Named(notDocNames)) {
		return false
	}
	return lex.Among(p.Ext, docExts) || lex.Among(p.Base, docNames)
}

// IsChangelog reports whether the file is the project's own list of releases, and not a dependency's or a fixture.
func (p Path) IsChangelog() bool {
	stem := strings.TrimSuffix(p.Base, p.Ext)
	isNamedSo := strings.HasPrefix(stem, "changelog") || lex.Among(stem, changelogStems)
	isText := p.Ext == "" || lex.Among(p.Ext, changelogExts)
	return isNamedSo && isText && !p.Under(installedDirs, copiedDirs, fixtureDirs)
}

// IsTest reports whether the file is a test, or is there for tests.
func (p Path) IsTest() bool {
	if strings.HasPrefix(p.Full, ".") && p.IsCI() { // A workflow that runs tests is not one.
		return false
	}
	if p.Named(testNames) || p.Under(testDirs) {
		return true
	}
	dir, name := path.Split(p.written)
	if p.IsCode() && (p.Named(testCodeNames) || endsInTest(strings.TrimSuffix(name, path.Ext(name)))) {
		return true
	}
	return slices.ContainsFunc(strings.Split(dir, "/"), endsInTest)
}

// endsInTest wants a word of its own, as in smoke-test or androidTest, and not the end of "contest".
func endsInTest(name string) bool {
	lastWord := strings.ToLower(name[strings.LastIndexAny(name, "-_. ")+1:])
	return lex.Among(lastWord, "test tests") || strings.HasSuffix(strings.TrimSuffix(name, "s"), "Test")
}

// IsSnapshot reports whether the file is a test's recorded output.
func (p Path) IsSnapshot() bool { return p.Under(snapshotDirs) || p.Named(snapshotNames) }

// IsManifest reports whether the file lists the project's dependencies. A test's fixture does not.
func (p Path) IsManifest() bool {
	return !p.Under(fixtureDirs) && (p.IsRequirements() || p.Named(manifestNames))
}

// IsRequirements reports whether the file is a list of packages for pip.
func (p Path) IsRequirements() bool {
	return p.Named(requirementsNames) || p.Under("requirements") && lex.Among(p.Ext, ".txt .in")
}

// IsLockfile reports whether a package manager keeps exact versions in the file.
func (p Path) IsLockfile() bool { return p.Named(lockfileNames) }

// IsPackaging reports whether a package manager may write the file.
func (p Path) IsPackaging() bool { return p.IsManifest() || p.IsLockfile() || p.IsInstalled() }

// IsInstalled reports whether the file is part of a package that was installed or vendored.
func (p Path) IsInstalled() bool { return p.Under(installedDirs) }

// IsMigration reports whether the file is a numbered change to a database.
func (p Path) IsMigration() bool {
	inFolder := p.Under("migrations alembic") || p.Under("migrate migration") && p.Under("db")
	return inFolder && !p.IsDoc() && strings.ContainsAny(p.Full, "0123456789")
}

// IsGenerated reports whether the path shows that a build or a generator wrote the file.
func (p Path) IsGenerated() bool {
	return p.Named(generatedNames) || p.Under(generatedDirs) || p.startsIn(generatedTopDirs)
}

// IsUnreadable reports whether the file is text whose lines mean nothing to a person, such as minified code.
func (p Path) IsUnreadable() bool { return p.Named(unreadableNames) }

// IsBookkeeping reports whether the file lists contributors, or words for a spelling check.
func (p Path) IsBookkeeping() bool { return p.Named(creditsNames) && !p.IsCode() || p.Ext == ".dic" }

// IsCI reports whether the file says how changes are built, checked or reviewed.
func (p Path) IsCI() bool {
	return p.Under(ciDirs) || p.Under(".github") && p.Under("workflows actions") || p.Named(ciNames)
}

// IsDeployment reports whether the file says how the project is shipped or run.
func (p Path) IsDeployment() bool {
	isProgram := p.IsCode() && !lex.Among(p.Ext, scriptExts) // An application may have a package called infra.
	return p.Under(deploymentDirs) && !isProgram || p.Named(deploymentNames)
}

// IsScratch reports whether the file is named as agents name those that they mean to throw away.
func (p Path) IsScratch() bool {
	if len(p.Dirs) == 0 && p.Named(scratchTopNames) {
		return true
	}
	return p.startsIn(scratchTopDirs) || p.Named(scratchNames) || lex.Among(p.Ext, scratchExts)
}

func (p Path) startsIn(dirs string) bool { return len(p.Dirs) > 0 && lex.Among(p.Dirs[0], dirs) }
