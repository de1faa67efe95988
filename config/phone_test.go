package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/adrg/xdg"

	"beckon/config"
	"beckon/internal/test/testkit"
)

func loadIn(t *testing.T, dir, source string) (config.Config, error) {
	t.Helper()
	path := filepath.Join(dir, "config.toml")
	testkit.Check(t, os.WriteFile(path, []byte(source), 0o600))
	return config.Load(path)
}

func TestStartFoldersAreWholePaths(t *testing.T) {
	cfg, err := loadIn(t, t.TempDir(), "[start]\nfolders = ['~/src/shop/', '/srv/my api', '$HOME/src/shop']")
	testkit.Check(t, err)
	want := []string{filepath.Join(xdg.Home, "src/shop"), "/srv/my api"}
	if !slices.Equal(cfg.Start.Folders, want) {
		t.Errorf("got %q, want %q", cfg.Start.Folders, want)
	}
}

func TestAVoiceEndpointHasItsKeyMasked(t *testing.T) {
	cfg, err := loadIn(t, t.TempDir(), "[voice]\nmodel = 'ears'\napi_key = 'a-dummy-voice-key'")
	testkit.Check(t, err)
	if cfg.Voice.APIURL != config.OpenAIURL || !slices.Contains(cfg.Secrets(), "a-dummy-voice-key") {
		t.Errorf("got %+v and %q", cfg.Voice, cfg.Secrets())
	}
}

func TestAVoiceCommandGetsThePathAsOneWord(t *testing.T) {
	dir := t.TempDir()
	for command, want := range map[string][]string{
		`"hear"`:                      {"hear", "/a b.ogg"},
		`["bin/hear", "--in={file}"]`: {filepath.Join(dir, "bin/hear"), "--in=/a b.ogg"},
		`["hear", "-m", "~/small"]`:   {"hear", "-m", filepath.Join(xdg.Home, "small"), "/a b.ogg"},
	} {
		cfg, err := loadIn(t, dir, "[voice]\ncommand = "+command)
		testkit.Check(t, err)
		if got := cfg.Voice.CommandFor("/a b.ogg"); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", command, got, want)
		}
	}
}

func TestAMistakeLeavesStartingVoiceAndReviewOff(t *testing.T) {
	for source, fix := range map[string]string{
		"[start]\nfolders = ['src/shop']":                           "not a whole path",
		"[start]\nfolders = ['']":                                   "not a whole path",
		"[start]\nfolders = '~/a, ~/b'":                             "several folders",
		"[start]\nfolders = ['~/src/*']":                            "a pattern",
		"[start]\nfolders = true":                                   "must be a list",
		"[start]\nfolder = ['/a']":                                  `"start.folders"`,
		"[voice]\ncommand = 'hear --plain'":                         "each word in its own quotes",
		"[voice]\ncommand = []":                                     "each word in its own quotes",
		"[voice]\ncommand = ['hear']\nmodel = 'ears'":               "keep one",
		"[voice]\nmodel = 'ears'":                                   "needs api_key",
		"[voice]\napi_key = 'k'":                                    "name of a model",
		"[voice]\nmodel = 'm'\napi_key = 'k'\napi_url = 'here'":     "not an address",
		"[voice]\nmodel = 'm'\napi_key = 'k'\napiurl = 'http://a'":  `"voice.api_url"`,
		"[model]\nreview = true":                                    "needs a provider",
		"[model]\nprovider = 'claude'":                              "add review = true",
		"[model]\nprovider = 'claude'\nreview = true\napi_key='k'":  `"anthropic" for the API`,
		"[model]\nprovider = 'claude'\nreview = true\njudge = true": "only the reviewer",
	} {
		cfg, err := loadIn(t, t.TempDir(), source)
		if err == nil || cfg.Voice.On() || cfg.Model.Reviews() || len(cfg.Start.Folders) > 0 {
			t.Fatalf("%s gives %+v and %v", source, cfg, err)
		}
		testkit.Contains(t, err.Error(), fix)
	}
}
