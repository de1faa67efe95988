package memory

import "beckon/detect/prose"

// Words is [prose.Words].
func Words(text string) []string { return prose.Words(text) }

// ProseWords is [prose.NormalWords].
func ProseWords(text string) []string { return prose.NormalWords(text) }

// Mentions is [prose.Mentions].
func Mentions(text string) (files, symbols []string) { return prose.Mentions(text) }
