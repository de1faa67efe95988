package scope

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"beckon/internal/sys/lex"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/tomldepth"
)

// dependencies are keyed by what stays the same however a package is spelled.
type dependencies map[string]dependency

type dependency struct {
	name string
	// direct means that the project itself asks for it, from outside the repository.
	direct bool
}

func (d dependencies) add(name string, direct bool) { d.addAs(name, name, direct) }

func (d dependencies) addAs(key, name string, direct bool) {
	key, name = plainName(key), strings.TrimSpace(name)
	if strings.Trim(name, "/:@") != "" {
		d[key] = dependency{name, d[key].direct || direct}
	}
}

func plainName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(name), "_", "-"))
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
	content = strings.TrimPrefix(content, "\ufeff")
	switch {
	case strings.TrimSpace(content) == "" || !p.IsManifest():
	case p.Named("package.json", "composer.json"):
		err = d.fromJSON(content)
	case p.Named("go.mod"):
		err = d.fromGoMod(content)
	case p.Named("cargo.toml", "pyproject.toml", "pipfile", "*.versions.toml"):
		err = d.fromTOML(content)
	case p.Named("pom.xml"):
		err = d.fromPOM(content)
	case p.IsRequirements(): // Any line counts as a package, even one of a pasted key.
		d.addRequirements(strings.FieldsFunc(redact.Mask(content), func(r rune) bool { return r == '\n' || r == '\r' }))
	case p.Named("setup.py"):
		d.fromSetupPy(content)
	case p.Named("setup.cfg"):
		d.fromSetupCfg(content)
	case p.Named("*.gradle", "*.gradle.kts"):
		const configuration = `(?m)(?:^|[{;])\s*(?:\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|` +
			`[rR]untimeOnly|[dD]evelopmentOnly|[aA]nnotationProcessor)|kapt|ksp|classpath)[ (]+`
		d.addMatches(configuration+`(?:platform\()?["']([^"':]+):([^"':]+)`, content)
		d.addMatches(configuration+`group\s*[:=]\s*["']([^"']+)["'],\s*name\s*[:=]\s*["']([^"']+)`, content)
	case p.Named("gemfile", "*.gemspec"):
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
	if _, odd := errors.AsType[*json.UnmarshalTypeError](err); odd {
		err = nil // The rest has been read. PHP writes an empty table as [].
	}
	tables := []map[string]string{
		m.Dependencies, m.DevDependencies, m.PeerDependencies, m.OptionalDependencies, m.Require, m.RequireDev,
	}
	for _, table := range tables {
		for name, version := range table {
			isPlatform := name == "php" || strings.HasPrefix(name, "ext-")
			d.add(name, !isPlatform && !lex.Has(version, "workspace:", "file:", "link:"))
		}
	}
	return err
}

func (d dependencies) fromGoMod(content string) error {
	file, err := modfile.ParseLax("go.mod", []byte(content), nil)
	if err == nil {
		for _, r := range file.Require {
			anyMajor, _, _ := module.SplitPathVersion(r.Mod.Path)
			d.addAs(anyMajor, r.Mod.Path, !r.Indirect)
		}
	}
	return err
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
		if group, ok := value["group"].(string); ok {
			s.module = fmt.Sprint(group, ":", value["name"])
		}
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
	if err := tomldepth.CheckSize(content); err != nil {
		return err
	}
	if err := tomldepth.Check(content); err != nil {
		return err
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
			UV struct {
				Dev []string `toml:"dev-dependencies"`
			}
			Poetry struct {
				Dependencies map[string]source
				Dev          map[string]source `toml:"dev-dependencies"`
				Group        map[string]tomlTables
			}
		}
	}
	_, err := toml.Decode(content, &m)
	d.addRequirements(append(m.Project.Dependencies, m.Tool.UV.Dev...))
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
		tables := []map[string]source{t.Dependencies, t.Dev, t.Build, t.Packages, t.DevPackages, t.Libraries}
		for _, table := range tables {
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
	type entry struct {
		Group    string `xml:"groupId"`
		Artifact string `xml:"artifactId"`
	}
	var pom struct {
		Group    string  `xml:"groupId"`
		Parent   string  `xml:"parent>groupId"`
		Direct   []entry `xml:"dependencies>dependency"`
		Managed  []entry `xml:"dependencyManagement>dependencies>dependency"`
		Profiled []entry `xml:"profiles>profile>dependencies>dependency"`
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(content, "")))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // The names are ASCII.
	decoder.Entity = xml.HTMLEntity
	err := decoder.Decode(&pom)
	for _, list := range [][]entry{pom.Direct, pom.Managed, pom.Profiled} {
		for _, dep := range list {
			isOwn := dep.Group == cmp.Or(pom.Group, pom.Parent) || dep.Group == "${project.groupId}"
			d.add(strings.TrimSpace(dep.Group)+":"+strings.TrimSpace(dep.Artifact), !isOwn)
		}
	}
	return err
}
