package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"beckon/internal/sys/lex"
)

// run takes the launchers off a command's words, and adds the step that is left.
func (w *walker) run(s Step, words []string) {
	const deepest = 12
	for range deepest {
		if len(words) == 0 || len(w.steps) >= mostSteps {
			return
		}
		s.Program, s.Args = path.Base(words[0]), words[1:]
		inner, launches := s.launch()
		if !launches {
			break
		}
		words = inner
	}
	switch {
	case s.Is("cd pushd"):
		target := append(s.Operands(), "~")[0]
		if s.Has("-") {
			target = w.previousDir
		}
		w.dir, w.previousDir = s.Path(target), w.dir
	case s.Is("popd") && w.previousDir != "":
		w.dir = w.previousDir
	case s.Is("read"):
		for _, name := range s.Operands() {
			w.set(name, printedBy(s.Piped))
		}
	case s.Is("eval"):
		w.inner(s, strings.Join(s.Args, " "), nil)
	case s.Is("sh bash zsh dash ksh"):
		w.shell(s)
	case s.Is("ssh"):
		s.Remote = true
		if rest := afterFlags(s.Args, "-i -p -o -l -F -J"); len(rest) > 0 {
			w.inner(s, strings.Join(rest[1:], " ")+"\n"+s.Stdin, nil)
		}
	case s.Is("find"):
		w.find(s)
	case s.Is("set"):
		isStrict := func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.Contains(arg, "e") }
		w.strict = (w.strict || slices.ContainsFunc(s.Args, isStrict)) && !s.Has("+e")
	default:
		w.add(s)
	}
}

func (w *walker) add(s Step) {
	w.steps = append(w.steps, s)
	w.after = &w.steps[len(w.steps)-1]
}

// launch returns the words of the command that the step starts, and notes how it starts them.
func (s *Step) launch() (words []string, launches bool) {
	switch first := s.firstArg(); {
	case s.Is("env sudo doas cross-env"):
		words = afterFlags(s.Args, "-u -g -C --chdir --unset --user")
		if i := slices.Index(s.Args[:len(s.Args)-len(words)], "-C"); i >= 0 && i+1 < len(s.Args) && s.Is("env") {
			s.Dir = s.Path(s.Args[i+1])
		}
		for len(words) > 0 && strings.Contains(words[0], "=") {
			s.Env, words = append(slices.Clip(s.Env), words[0]), words[1:]
		}
	case s.Is("timeout gtimeout flock"):
		words = afterFlags(s.Args, "-s -k -w --signal --kill-after")
		words = words[min(1, len(words)):]
	case s.Is("command") && s.Has("-v -V"):
	case s.Is(plainLaunchers):
		words = afterFlags(s.Args, "-n -c -p --package")
	case s.Is("command builtin"):
		words = afterFlags(s.Args, "")
	case s.Is("xargs"):
		words = s.repeated()
	case first == "run" && s.Is(runLaunchers), lex.Among(first, "exec dlx") && s.Is(execLaunchers+" npm yarn"):
		words = afterFlags(s.Args[1:], "")
	case s.Is("mise direnv dotenv dotenvx doppler op") && s.Has("--"):
		words = s.Args[slices.Index(s.Args, "--")+1:]
	case s.Is("kubectl") && s.Has("exec") && s.Has("--"):
		words, s.Remote = s.Args[slices.Index(s.Args, "--")+1:], true
	case s.Is("docker podman docker-compose") && s.Has("exec run"):
		verb := slices.IndexFunc(s.Args, func(arg string) bool { return arg == "exec" || arg == "run" })
		words = afterFlags(s.Args[verb+1:], "-e -u -w -v -p --env --user --workdir --name --network --volume")
		words = words[min(1, len(words)):] // The container's name comes first.
		s.Remote = true
	}
	return words, len(words) > 0
}

// plainLaunchers start the command that follows their flags.
const plainLaunchers = "time nice ionice nohup exec setsid stdbuf caffeinate npx pnpx bunx uvx rtk"

// afterFlags drops the flags that the words start with. Those in a list with spaces take a value.
func afterFlags(words []string, valued string) []string {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		taken := 1
		if lex.Among(words[0], valued) {
			taken = min(2, len(words))
		}
		words = words[taken:]
	}
	return words
}

// repeated returns the command that xargs runs, with what it reads as its arguments.
func (s *Step) repeated() []string {
	words := afterFlags(s.Args, "-I -n -P -L -d -s -a -E")
	mark := ""
	for i, flag := range s.Args[:len(s.Args)-len(words)] {
		if flag == "-I" && i+1 < len(s.Args) {
			mark = s.Args[i+1]
		} else if strings.HasPrefix(flag, "-I") {
			mark = flag[2:]
		}
	}
	read := printedBy(s.Piped)
	if s.Stdin != "" {
		read = value{words: strings.Fields(s.Stdin)}
	}
	s.Source = read.source
	if mark == "" && len(words) > 0 {
		return slices.Concat(words, read.words)
	}
	return replaced(words, mark, read.words)
}

// replaced puts the values where the mark stands among the words. Inside a word it becomes Unknown.
func replaced(words []string, mark string, values []string) (all []string) {
	for _, word := range words {
		if word == mark && len(all) < mostSteps {
			all = append(all, values...)
		} else {
			all = append(all, strings.ReplaceAll(word, mark, Unknown))
		}
	}
	return all
}

// find adds the search, and then what it does to each file.
func (w *walker) find(s Step) {
	w.steps = append(w.steps, s)
	search := s
	s.Source = &search
	start := slices.IndexFunc(s.Args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" })
	switch {
	case s.Has("-delete"):
		w.run(s, []string{"rm", Unknown})
	case start >= 0:
		words := s.Args[start+1:]
		if end := slices.IndexFunc(words, func(word string) bool { return word == ";" || word == "+" }); end >= 0 {
			words = words[:end]
		}
		w.run(s, replaced(words, "{}", []string{Unknown}))
	}
}

// shell reads the script that a shell is given as an argument, or as its input. A file is not read.
func (w *walker) shell(s Step) {
	flag := slices.IndexFunc(s.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
	})
	if rest := afterFlags(s.Args[flag+1:], "-o"); flag >= 0 && len(rest) > 0 {
		w.inner(s, rest[0], rest[1:])
	} else if len(rest) == 0 {
		w.inner(s, s.Input(), nil)
	} else {
		w.add(s)
	}
}

// inner takes the steps of a script that s runs. Its arguments start with $0.
func (w *walker) inner(s Step, script string, args []string) {
	const unknownName = "_unknown" // The parser drops a NUL.
	w.subshell(func() {
		w.dir, w.exported, w.remote, w.piped = s.Dir, slices.Clip(s.Env), s.Remote, s.Piped
		w.set(unknownName, value{[]string{Unknown}, s.Source})
		for i, arg := range args[:min(len(args), 10)] {
			w.set(strconv.Itoa(i), value{[]string{arg}, s.Source})
		}
		w.set("@", value{args[min(1, len(args)):], s.Source})
		w.script(strings.ReplaceAll(script, Unknown, "${"+unknownName+"}"))
	})
}
