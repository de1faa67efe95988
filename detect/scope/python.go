package scope

import (
	"path"
	"regexp"
	"strings"
)

// addRequirements keys each as PyPI does, which takes zope.interface and Zope-Interface for one package.
func (d dependencies) addRequirements(lines []string) {
	for _, line := range lines {
		name := requirementName(strings.TrimPrefix(strings.TrimSpace(line), "-e "))
		d.addAs(strings.ReplaceAll(name, ".", "-"), name, true)
	}
}

// requirementName returns "" for an option, a comment or a local folder.
// Of a URL it keeps only the end, as the rest may hold a password.
func requirementName(line string) string {
	if line == "" || tokenByte(line, 0) == 0 {
		return ""
	}
	upTo := func(s, stops string) string { return s[:strings.IndexAny(s+" ", " \t"+stops)] }
	if url := upTo(line, ""); strings.Contains(upTo(line, "@"), "://") {
		if _, egg, named := strings.Cut(url, "egg="); named {
			return upTo(egg, "&[")
		}
		return strings.TrimSuffix(upTo(path.Base(url), "@#?"), ".git")
	}
	return upTo(line, `<>=!~[;#,(@\`)
}

// fromSetupPy reads the lists that are written out. One that the script computes cannot be known.
func (d dependencies) fromSetupPy(content string) {
	const quoted = `"[^"\n]*"|'[^'\n]*'`
	content = regexp.MustCompile(`(?m)(?:^|\s)#.*`).ReplaceAllString(content, "")
	list, item := regexp.MustCompile(`\[(?:`+quoted+`|[^\]"'])*\]`), regexp.MustCompile(quoted)
	settings := regexp.MustCompile(`(?:install_requires|extras_require)\s*=\s*(?:` + list.String() + `|\{[^}]*\})`)
	for _, setting := range settings.FindAllString(content, -1) {
		for _, requirement := range item.FindAllString(strings.Join(list.FindAllString(setting, -1), ""), -1) {
			d.addRequirements([]string{strings.Trim(requirement, `"'`)})
		}
	}
}

func (d dependencies) fromSetupCfg(content string) {
	setting := regexp.MustCompile(`(?s)install_requires\s*=(.*?)(?:\n\S|$)`)
	for _, list := range setting.FindAllStringSubmatch(content, -1) {
		d.addRequirements(strings.Split(list[1], "\n"))
	}
}
