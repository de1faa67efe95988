package redact

import (
	"slices"
	"strings"
)

// maxArguments is how many of a program's arguments its usage is applied to.
const maxArguments = 64

// call reads one run of a program. Any word may name the program, since so many things run others.
func (r *reader) call(args []word) {
	if sed := slices.IndexFunc(args, func(arg word) bool { return arg.base() == "sed" }); sed >= 0 {
		r.edit(args[sed+1 : min(len(args), sed+maxArguments)])
	}
	for i, arg := range args {
		rest := args[i+1 : min(len(args), i+1+maxArguments)]
		isName := i > 0 && isListed(args[i-1].text, "--name -h --host run install pull")
		if u, known := usageOf(arg.base()); known && (!isName || u.verbs != "" || mentions(rest, "-u")) {
			r.apply(u, rest)
		}
		if len(rest) > 0 {
			r.namedArgument(args[:i], arg.text, rest)
		}
		name, _, found := strings.Cut(arg.text, "=")
		if found && isVariable(name) && dashed.all(name) && !blank.some(arg.text) {
			r.assignment(name, arg.after("="))
		}
		if i > 0 && isRandomPassword(arg.text) {
			r.hide(arg)
		}
	}
}

// namedArgument masks what follows an option or a setting that is named for a secret.
func (r *reader) namedArgument(before []word, name string, rest []word) {
	before = before[max(0, len(before)-maxArguments):]
	value := rest[0]
	if name == "" || hasPrefix(value.text, "-") && !isNoise(value.text) || strings.ContainsAny(name, "= ") {
		return
	}
	n := nameOf(withoutSuffix(name))
	switch isOption := hasPrefix(name, "-"); {
	case isOption && n == certain:
		// To some programs it is a switch that asks for the password, and to others the name of a stored secret.
		isSwitch := hasPart(name, switchWords) || runs(before, "psql pg_dump pg_restore mysql mysqldump")
		if !isSwitch && !hasPart(name, "secret") && !hasExtension(value.text) && !strings.Contains(value.text, "=") {
			r.hideValue(value)
		}
	case name == "-p" || name == "-P":
		if mentions(before, "-u -U --user --username") && looksLikePassword(value.text) {
			r.hide(value)
		}
	case isOption || !mentions(before, "set SET config configure setx setenv"):
	case hasPart(name, "basic") && len(rest) > 1: // A user comes first.
		r.hideValue(rest[1])
	case n != ordinary && isSecret(value.text, n, spaced, n == certain && !hasPart(name, "secret")):
		r.hideValue(value)
	case hasExtension(name) && hasPart(name, "oauth token bearer") && isGenerated(value.text):
		r.hide(value)
	case hasExtension(name) && isHexLogin(value.text):
		r.hide(value)
	case hasExtension(name) && looksLikePassword(value.after(":").text): // The login for a host.
		r.hide(value.after(":"))
	}
}

func (r *reader) apply(u usage, args []word) {
	if end := slices.IndexFunc(args, func(arg word) bool { return isListed(arg.text, u.until) }); end >= 0 {
		args = args[:end]
	}
	if u.needs != "" && !slices.ContainsFunc(args, func(arg word) bool { return isGiven(arg.text, u.needs) }) {
		return
	}
	if u.first != "" && (len(args) == 0 || !isListed(args[0].text, u.first)) {
		return
	}
	for i, arg := range args {
		if value := optionValue(args[i:], u.options); !isPort(value.text) {
			if hasPrefix(arg.text, "--from-literal") {
				value = value.after("=")
			}
			r.hideValue(value)
		}
		for option := range strings.FieldsSeq(u.attached) {
			if value := arg.from(len(option)); hasPrefix(arg.text, option) && !isPort(value.text) {
				r.hideValue(value)
			}
		}
		r.login(optionValue(args[i:], u.logins))
		if u.logins == itself && !hasPrefix(arg.text, "@", "/", "-") && !hasExtension(arg.text) {
			r.oracleLogin(arg)
		}
	}
	r.operands(u, args)
}

// isGiven is isListed, but also finds a short option at the end of several, as in -sSu, and -b anywhere in them.
func isGiven(arg, list string) bool {
	const most = 5
	isCluster := len(arg) > 2 && len(arg) <= most && arg[0] == '-' && letter.all(arg[1:])
	if isListed(arg, list) {
		return true
	}
	return isCluster && (isListed("-"+arg[len(arg)-1:], list) || list == "-b" && strings.Contains(arg, "b"))
}

// optionValue returns the value of the first argument, if that is one of the options.
func optionValue(args []word, options string) word {
	arg := args[0]
	name, _, hasValue := strings.Cut(arg.text, "=")
	// Only the options of a login are read at the end of several: elsewhere -check would pass for -k.
	isOption := isListed(arg.text, options) || hasPrefix(options, "-u") && isGiven(arg.text, options)
	switch {
	case isOption && len(args) > 1 && (!hasPrefix(args[1].text, "-") || isNoise(args[1].text)):
		return args[1]
	case isOption:
	case hasValue && isListed(name, options):
		return arg.after("=")
	case len(arg.text) > 2 && isListed(arg.text[:2], options) && !(lower | dash).all(arg.text):
		return arg.from(2)
	}
	return word{}
}

func (r *reader) login(value word) {
	user := value.slice(0, until(value.text, 0, ":%,"))
	switch password := value.from(len(user.text) + 1); {
	case isPort(value.text), len(user.text) == len(value.text):
	case password.text == "" || isGenerated(user.text) && len(password.text) < len(user.text): // A key as the user.
		r.hideValue(user)
	default:
		r.hideValue(password)
	}
}

// oracleLogin reads user/password@database.
func (r *reader) oracleLogin(arg word) {
	password := arg.after("/")
	if database := strings.LastIndexByte(password.text, '@'); database >= 0 {
		password = password.slice(0, database)
	}
	r.hideValue(password)
}

func (r *reader) operands(u usage, args []word) {
	verb := slices.IndexFunc(args, func(arg word) bool { return isListed(arg.text, u.verbs) })
	if verb < 0 && u.verbs != itself {
		return
	}
	var operands []word
	for i := verb + 1; i < len(args); i++ {
		isOptionValue := i > 0 && hasPrefix(args[i-1].text, "-") && u.operand == assigned
		if (!hasPrefix(args[i].text, "-") || isNoise(args[i].text)) && !isOptionValue {
			operands = append(operands, args[i])
		}
	}
	switch {
	case len(operands) == 0:
	case u.operand == last:
		r.hideValue(operands[len(operands)-1])
	case u.operand == assigned:
		for i, operand := range operands {
			if strings.Contains(operand.text, "=") &&
				(isListed(args[verb].text, "set put") || isGenerated(operand.text)) {
				r.hideValue(operand.after("="))
			} else if i == 1 && args[verb].text == "set" || isGenerated(operand.text) ||
				looksLikePassword(operand.text) {
				r.hideValue(operand)
			}
		}
	case u.operand <= len(operands):
		r.hideValue(operands[u.operand-1])
	}
}
