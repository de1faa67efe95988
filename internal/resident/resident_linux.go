package resident

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// unmapCode lets go of the binary's own pages. Start-up touches most of them and an idle process few.
// They stay in the page cache, where the hooks need them, and come back on use.
func unmapCode() error {
	smaps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return err
	}
	for _, m := range pristine(string(smaps), reflect.ValueOf(unmapCode).Pointer()) {
		if _, _, errno := unix.Syscall(unix.SYS_MADVISE, m.start, m.end-m.start, unix.MADV_DONTNEED); errno != 0 {
			return os.NewSyscallError("madvise", errno)
		}
	}
	return nil
}

type mapping struct {
	start, end uintptr
	// file is a device and an inode.
	file string
	// mayDiffer from the file: it can be written, or has pages of its own, as relocation or a debugger makes.
	mayDiffer bool
}

// pristine returns those mappings of the file at an address that can be read from it again.
func pristine(smaps string, address uintptr) []mapping {
	var (
		all []mapping
		own string
	)
	for line := range strings.Lines(smaps) {
		switch fields := strings.Fields(line); {
		case len(fields) >= 5 && !strings.HasSuffix(fields[0], ":"):
			m := mapping{file: fields[3] + " " + fields[4]}
			_, err := fmt.Sscanf(fields[0], "%x-%x", &m.start, &m.end)
			if m.mayDiffer = err != nil || strings.Contains(fields[1], "w"); m.start <= address && address < m.end {
				own = m.file
			}
			all = append(all, m)
		case len(fields) == 3 && (fields[0] == "Anonymous:" || fields[0] == "Swap:") && fields[1] != "0":
			all[len(all)-1].mayDiffer = true
		}
	}
	return slices.DeleteFunc(all, func(m mapping) bool { return m.file != own || m.mayDiffer })
}
