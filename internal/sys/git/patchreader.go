package git

import (
	"bufio"
	"bytes"
	"strconv"
	"strings"
	"time"
)

// patchReader parses the log that Patches asks for.
type patchReader struct {
	patch   Patch
	message []byte
	// file is where changed lines go, once the first hunk of a file that is kept has begun.
	file *FilePatch

	inMessage, inHunks bool
}

func (p *patchReader) finished() Patch {
	p.patch.Message = strings.TrimSpace(string(p.message))
	return p.patch
}

// read calls each for every commit but the last.
func (p *patchReader) read(output *bufio.Reader, each func(Patch) error) error {
	for continued := false; ; {
		line, more, err := output.ReadLine()
		switch starts := len(line) > 0 && line[0] == 0; {
		case err != nil:
			return err
		case continued, len(line) == 0 && !p.inMessage:
		case starts && p.inMessage:
			p.inMessage = false
		case starts:
			if p.patch.ID != "" {
				if err := each(p.finished()); err != nil {
					return err
				}
			}
			id, authored, _ := strings.Cut(string(line[1:]), " ")
			seconds, _ := strconv.ParseInt(authored, 10, 64) // Git prints none for a date that it cannot read.
			*p = patchReader{patch: Patch{ID: id, Authored: time.Unix(seconds, 0)}, inMessage: true}
		case !p.inMessage:
			p.takeChange(line)
		case len(p.message) < maxMessage:
			p.message = append(append(p.message, line...), '\n')
		}
		continued = more
	}
}

func (p *patchReader) takeChange(line []byte) {
	if both, found := bytes.CutPrefix(line, []byte("diff --git ")); found {
		p.addFile(both[:len(both)/2]) // With no renames and no prefixes, the two names are the same.
		return
	}
	switch line[0] {
	case ':':
		_, name, _ := bytes.Cut(line, []byte("\t"))
		p.addFile(name)
	case '@':
		_, context, _ := bytes.Cut(line, []byte(" @@ "))
		p.inHunks = true
		p.addLine(append([]byte("@"), context...))
	case '+', '-':
		p.addLine(line)
	}
}

func (p *patchReader) addFile(name []byte) {
	p.file, p.inHunks = nil, false
	if len(p.patch.Files) == maxPatchFiles {
		return
	}
	path := string(name)
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		path = plain
	}
	p.patch.Files = append(p.patch.Files, FilePatch{Path: path})
	p.file = &p.patch.Files[len(p.patch.Files)-1]
}

// addLine passes over a long line, which is data. Cutting it could leave half a secret, which no longer looks like one.
func (p *patchReader) addLine(line []byte) {
	hasRoom := p.file != nil && p.inHunks && len(p.file.Lines) < maxFileLines
	if hasRoom && len(line) > 1 && len(line) <= maxLineBytes {
		p.file.Lines = append(p.file.Lines, string(line))
	}
}
