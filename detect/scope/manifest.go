package scope

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/mod/modfile"
)

// dependencies maps each package's name, in lower case, to whether it is a direct one from outside the repository.
type dependencies map[string]bool

func (d dependencies) add(name string, direct bool) {
	if name = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(name), "_", "-")); strings.Trim(name, "/:@") != "" {
		d[name] = d[name] || direct
	}
}

// addMatches takes each match's groups, joined, as a name.
func (d dependencies) addMatches(pattern, content string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(content, -1) {
		d.add(strings.Join(m[1:], ":"), true)
	}
}

// dependenciesOf returns none for a file that is no manifest.
func dependenciesOf(p place, content string) (d dependencies, err error) {
	d = dependencies{}
	switch content = strings.TrimPrefix(content, "\ufeff"); {
	case strings.TrimSpace(content) == "" || p.under("testdata", "fixtures", "__fixtures__"):
	case p.named("package.json", "composer.json"):
		err = d.fromJSON(content)
	case p.named("go.mod"):
		err = d.fromGoMod(content)
	case p.named("cargo.toml", "pyproject.toml", "pipfile", "*.versions.toml"):
		err = d.fromTOML(content)
	case p.named("pom.xml"):
		err = d.fromPOM(content)
	case p.named("*requirements*.txt", "*requirements*.in") || p.under("requirements") && p.named("*.txt", "*.in"):
		d.addRequirements(strings.Split(content, "\n"))
	case p.named("setup.py", "setup.cfg"):
		for _, list := range regexp.MustCompile(`(?s)install_requires\s*=\s*(?:\[(.*?['",\s])\]|(.*?)(?:\n\S|$))`).FindAllStringSubmatch(content, -1) {
			d.addRequirements(strings.FieldsFunc(list[1]+list[2], func(r rune) bool { return strings.ContainsRune("\n'\"", r) }))
		}
	case p.named("*.gradle", "*.gradle.kts"):
		const configuration = `(?m)^\s*(?:\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untimeOnly|[aA]nnotationProcessor)|kapt|ksp|classpath)[ (]+`
		d.addMatches(configuration+`(?:platform\()?["']([^"':]+):([^"':]+)`, content)
		d.addMatches(configuration+`group\s*[:=]\s*["']([^"']+)["'],\s*name\s*[:=]\s*["']([^"']+)`, content)
	case p.named("gemfile", "*.gemspec"):
		d.addMatches(`(?m)^\s*(?:gem|\w+\.add_\w*dependency)[ (]+["']([^"']+)`, content)
	}
	return d, err
}

func (d dependencies) fromJSON(content string) error {
	var m struct {
		Dependencies, DevDependencies, PeerDependencies, OptionalDependencies, Require map[string]string

		RequireDev map[string]string `json:"require-dev"`
	}
	err := json.Unmarshal([]byte(content), &m)
	for _, table := range []map[string]string{m.Dependencies, m.DevDependencies, m.PeerDependencies, m.OptionalDependencies, m.Require, m.RequireDev} {
		for name, version := range table {
			d.add(name, name != "php" && !strings.HasPrefix(name, "ext-") && !containsAny(version, "workspace:", "file:", "link:"))
		}
	}
	return err
}

func (d dependencies) fromGoMod(content string) error {
	file, err := modfile.ParseLax("go.mod", []byte(content), nil)
	if err == nil {
		for _, r := range file.Require {
			d.add(r.Mod.Path, !r.Indirect)
		}
	}
	return err
}

func (d dependencies) addRequirements(lines []string) {
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if end := strings.IndexAny(line+" ", " <>=!~[;#,(@"); end > 0 && tokenByte(line, 0) > 0 {
			d.add(line[:end], true)
		}
	}
}

// A source is what a TOML manifest says of one dependency, which may be a version, a table or a list.
type source struct {
	local bool
	// module is set in Gradle's catalog, where the key is only an alias.
	module string
	// requirements are the strings of a list.
	requirements []string
}

// UnmarshalTOML implements toml.Unmarshaler.
func (s *source) UnmarshalTOML(raw any) error {
	switch value := raw.(type) {
	case string:
		if parts := strings.Split(value, ":"); len(parts) > 1 {
			s.module = parts[0] + ":" + parts[1]
		}
	case map[string]any:
		s.module, _ = value["module"].(string)
		s.local = value["path"] != nil || value["workspace"] != nil
	case []any:
		for _, item := range value {
			if line, ok := item.(string); ok {
				s.requirements = append(s.requirements, line)
			}
		}
	}
	return nil
}

type tomlTables struct {
	Dependencies, Packages, Libraries map[string]source

	Dev         map[string]source `toml:"dev-dependencies"`
	Build       map[string]source `toml:"build-dependencies"`
	DevPackages map[string]source `toml:"dev-packages"`
}

func (d dependencies) fromTOML(content string) error {
	const maxBrackets = 4000 // The parser's time is the square of the nesting.
	if strings.Count(content, "[")+strings.Count(content, "{") > maxBrackets {
		return errors.New("it is too large")
	}
	var m struct {
		tomlTables
		Workspace tomlTables
		Target    map[string]tomlTables
		Groups    map[string]source `toml:"dependency-groups"`
		Project   struct {
			Dependencies []string
			Optional     map[string]source `toml:"optional-dependencies"`
		}
		Tool struct {
			Poetry struct {
				Dependencies map[string]source
				Dev          map[string]source `toml:"dev-dependencies"`
				Group        map[string]tomlTables
			}
		}
	}
	_, err := toml.Decode(content, &m)
	d.addRequirements(m.Project.Dependencies)
	for _, lists := range []map[string]source{m.Groups, m.Project.Optional} {
		for _, list := range lists {
			d.addRequirements(list.requirements)
		}
	}
	all := []tomlTables{m.tomlTables, m.Workspace, {Dependencies: m.Tool.Poetry.Dependencies, Dev: m.Tool.Poetry.Dev}}
	for _, nested := range []map[string]tomlTables{m.Target, m.Tool.Poetry.Group} {
		for _, tables := range nested {
			all = append(all, tables)
		}
	}
	for _, t := range all {
		for _, table := range []map[string]source{t.Dependencies, t.Dev, t.Build, t.Packages, t.DevPackages, t.Libraries} {
			for name, s := range table {
				if s.module != "" {
					name = s.module
				}
				d.add(name, !s.local && name != "python")
			}
		}
	}
	return err
}

func (d dependencies) fromPOM(content string) error {
	type dependency struct {
		Group    string `xml:"groupId"`
		Artifact string `xml:"artifactId"`
	}
	var pom struct {
		Group    string       `xml:"groupId"`
		Direct   []dependency `xml:"dependencies>dependency"`
		Managed  []dependency `xml:"dependencyManagement>dependencies>dependency"`
		Profiled []dependency `xml:"profiles>profile>dependencies>dependency"`
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(content, "")))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // The names are ASCII.
	err := decoder.Decode(&pom)
	for _, list := range [][]dependency{pom.Direct, pom.Managed, pom.Profiled} {
		for _, dep := range list {
			d.add(strings.TrimSpace(dep.Group)+":"+strings.TrimSpace(dep.Artifact), dep.Group != pom.Group && dep.Group != "${project.groupId}")
		}
	}
	return err
}

func (p place) isManifest() bool {
	return p.named("package.json", "composer.json", "go.mod", "cargo.toml", "pyproject.toml", "pipfile", "*.versions.toml", "pom.xml",
		"*requirements*.txt", "*requirements*.in", "setup.py", "setup.cfg", "*.gradle", "*.gradle.kts", "gemfile", "*.gemspec")
}
