package share

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"beckon/cards"
	"beckon/internal/sys/redact"
)

// maxText is the most bytes of a text file, all of which must be searched for secrets.
const maxText = 5 << 20

var errBinary = errors.New("is neither text nor a PNG, JPEG, GIF or WebP picture. " +
	"Secrets in any other kind of file cannot be masked, so it is not sent")

// masked returns a file's content as it may be sent.
func (b Bounds) masked(name string, content []byte) (File, error) {
	words, isText := asText(content)
	switch {
	case !isText && !cards.IsPicture(content):
		return File{}, errBinary
	case !isText && redact.MaskKnown(string(content), b.secrets...) != string(content):
		return File{}, errors.New("is a picture with a password or a token among its bytes, so it is not sent")
	case !isText:
		return File{Name: name, Content: content}, nil
	case len(content) == 0:
		return File{}, errors.New("is empty")
	case len(content) > maxText:
		return File{}, fmt.Errorf("%w of %d MiB for text", errTooLarge, maxText>>20)
	case redact.IsSecretFile(name, words):
		return File{}, errSecret
	}
	clean := redact.Clean(words, b.secrets...)
	wasMasked := strings.Count(clean, redact.Masked) > strings.Count(words, redact.Masked)
	return File{Name: name, Content: []byte(clean), Masked: wasMasked}, nil
}

// asText reads UTF-8, and UTF-16 that starts with its mark. In any other encoding, what is not ASCII becomes “�”.
func asText(content []byte) (words string, isText bool) {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		words = fromUTF16(content[2:], binary.LittleEndian)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		words = fromUTF16(content[2:], binary.BigEndian)
	default:
		words = strings.TrimPrefix(string(content), "\uFEFF")
	}
	// These can be all letters and digits, and yet hold compressed text.
	isPacked := slices.ContainsFunc([]string{"%PDF-", "%!PS"}, func(mark string) bool {
		return strings.HasPrefix(words, mark)
	})
	if isPacked || strings.ContainsRune(words, 0) {
		return "", false
	}
	return strings.ToValidUTF8(words, "\uFFFD"), true
}

func fromUTF16(content []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(content)/2)
	for i := range units {
		units[i] = order.Uint16(content[2*i:])
	}
	return string(utf16.Decode(units))
}
