package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"beckon/detect/files"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
	"beckon/internal/sys/userfile"
)

const (
	claudeFile       = "CLAUDE.md"
	hiddenClaudeFile = ".claude/CLAUDE.md"
	agentsFile       = "AGENTS.md"

	maxFile = 256 << 10
	// These are in characters. The owner must be able to read all of a subject.
	maxSubject  = 120
	maxSentence = 300
)

// Propose returns the rules that the instruction files at a repository's root seem to lay down. It runs nothing.
func Propose(root string, secrets ...string) (proposed []Rule, err error) {
	for _, file := range []string{claudeFile, hiddenClaudeFile, agentsFile} {
		content, err := readFile(filepath.Join(root, file))
		if err != nil {
			return nil, err
		}
		for _, in := range prose.Instructions(content) {
			for _, rule := range rulesIn(in, root) {
				if !isShowable(rule.Subject, secrets) || slices.ContainsFunc(proposed, rule.isAbout) {
					continue
				}
				rule.ID, rule.File, rule.Line = rule.digest(), file, in.Line
				rule.Sentence = text.Clip(text.Line(redact.Clean(in.Sentence, secrets...)), maxSentence)
				proposed = append(proposed, rule)
			}
		}
	}
	// Two managers for one language are each for some part of the project.
	all := slices.Clone(proposed)
	return slices.DeleteFunc(proposed, func(r Rule) bool { return slices.ContainsFunc(all, r.isRivalOf) }), nil
}

// readFile returns "" for a file that is not there.
func readFile(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a plain file", path)
	}
	content, err := userfile.Read(path, maxFile)
	if bytes.IndexByte(content, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as that", path)
	}
	return strings.ToValidUTF8(string(content), " "), err
}

func rulesIn(in prose.Instruction, root string) (found []Rule) {
	for _, line := range in.Commands {
		for _, command := range checksIn(line) {
			if !in.Unmarked || describe(command).Does.Any(shell.Tests|shell.Checks) {
				found = append(found, Rule{Kind: Check, Subject: command, Before: in.Before})
			}
		}
	}
	if in.Manager != "" {
		found = append(found, Rule{Kind: Manager, Subject: in.Manager})
	}
	for _, path := range in.Paths {
		path = strings.TrimPrefix(path, "./")
		if isPattern(path) && !isOfSomeMachine(path, root) {
			found = append(found, Rule{Kind: Path, Subject: path, SparesNew: in.SparesNew})
		}
	}
	return found
}

// isPattern is true of a path in the repository, and of a glob for some.
func isPattern(path string) bool {
	looksLikePath := strings.ContainsAny(path, "/*") || files.LooksLikeName(path) || strings.HasPrefix(path, ".")
	isInside := filepath.IsLocal(strings.TrimPrefix(path, "/")) && !strings.ContainsAny(path, "~$<>:@ ")
	return looksLikePath && isInside && strings.Trim(path, "./*") != "" && doublestar.ValidatePattern(path)
}

// isOfSomeMachine tells /home/me/shop from /docs, which starts at the repository's root.
func isOfSomeMachine(path, root string) bool {
	rest, isRooted := strings.CutPrefix(path, "/")
	top, _, _ := strings.Cut(rest, "/")
	_, err := os.Lstat(filepath.Join(root, top))
	return isRooted && err != nil
}

// isShowable is true of a subject that the owner sees exactly as it is.
func isShowable(subject string, secrets []string) bool {
	isPlain := text.Reveal(subject) == subject && !strings.ContainsAny(subject, "`\n")
	return isPlain && text.Len(subject) <= maxSubject && redact.Mask(subject, secrets...) == subject
}

// UnreadAgentsFile returns advice if the repository around dir has an AGENTS.md that Claude Code does not load,
// as when there is a CLAUDE.md that does not import it. Otherwise it returns "".
func UnreadAgentsFile(dir string) string {
	root := gitdir.Root(dir)
	if root == "" {
		return ""
	}
	agents, _ := readFile(filepath.Join(root, agentsFile)) // What cannot be read gets no advice.
	if strings.TrimSpace(agents) == "" {
		return ""
	}
	advice := ""
	for _, file := range []struct{ name, toAgents string }{{hiddenClaudeFile, "../"}, {claudeFile, ""}} {
		content, _ := readFile(filepath.Join(root, file.name))
		switch {
		case content == "":
		case strings.Contains(content, strings.TrimSpace(agents)), imports(content, file.toAgents+agentsFile):
			return "" // The first is a link or a copy.
		default:
			advice = fmt.Sprintf("Claude Code does not load AGENTS.md, since %s does not import it; "+
				"add the line @%s%s there", file.name, file.toAgents, agentsFile)
		}
	}
	return advice
}

// imports does not count a mention in backticks, as Claude Code does not.
func imports(markdown, path string) bool {
	return slices.ContainsFunc(strings.Fields(markdown), func(word string) bool {
		word = strings.Trim(word, "\ufeff*.,;:()")
		return word == "@"+path || word == "@./"+path
	})
}
