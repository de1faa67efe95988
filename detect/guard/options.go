package guard

import (
	"slices"
	"strings"

	"beckon/internal/sys/lex"
)

// options are a command's arguments, taken apart as git and most programs do it.
type options struct {
	flags []flag
	// operands are all other arguments. The last dashed of them came after "--".
	operands  []string
	dashed    int
	hasDashes bool
}

type flag struct{ name, value string }

// parseOptions splits runs of short flags, as in -fdx. The flags in a list with spaces take a value.
func parseOptions(args []string, valued string) (o options) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			o.operands = append(o.operands, args[i+1:]...)
			o.dashed, o.hasDashes = len(args)-i-1, true
			return o
		case len(arg) < 2 || arg[0] != '-':
			o.operands = append(o.operands, arg)
			continue
		case arg[1] == '-':
			name, value, _ := strings.Cut(arg, "=")
			o.flags = append(o.flags, flag{name, value})
		default:
			o.addShort(arg[1:], valued)
		}
		last := &o.flags[len(o.flags)-1]
		if lex.Among(last.name, valued) && last.value == "" && !strings.HasSuffix(arg, "=") && i+1 < len(args) {
			i++
			last.value = args[i]
		}
	}
	return o
}

func (o *options) addShort(letters, valued string) {
	for i := range len(letters) {
		name := "-" + letters[i:i+1]
		if lex.Among(name, valued) {
			o.flags = append(o.flags, flag{name, letters[i+1:]})
			return
		}
		o.flags = append(o.flags, flag{name: name})
	}
}

// has reports whether one of the flags in a list with spaces is given.
func (o options) has(names string) bool {
	return slices.ContainsFunc(o.flags, func(f flag) bool { return lex.Among(f.name, names) })
}

// abbreviates reports whether a long flag is given, whole or cut to no less than its start, as git allows.
func (o options) abbreviates(start, whole string) bool {
	return slices.ContainsFunc(o.flags, func(f flag) bool {
		return strings.HasPrefix(f.name, start) && strings.HasPrefix(whole, f.name)
	})
}

// values returns those of the flags in a list with spaces.
func (o options) values(names string) (all []string) {
	for _, f := range o.flags {
		if lex.Among(f.name, names) {
			all = append(all, f.value)
		}
	}
	return all
}

// operand returns "" if there are too few.
func (o options) operand(i int) string {
	if i < len(o.operands) {
		return o.operands[i]
	}
	return ""
}

// after returns the operands that follow the first few.
func (o options) after(count int) []string { return o.operands[min(count, len(o.operands)):] }
