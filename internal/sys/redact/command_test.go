package redact

import (
	"strings"
	"testing"
)

const (
	beginKey = "-----BEGIN PRIVATE" + " KEY-----"
	endKey   = "-----END PRIVATE" + " KEY-----"
	keyLine  = "MIIEvQIBADANBgkqhkiG9w0Zx7QpL2mVb8KcTr4YsW1nHd6JfU3aXe5GoRi0PzNq"
)

// expectMasks takes texts with « and » round what must be masked, and nothing else may be.
func expectMasks(t *testing.T, mask func(string, ...string) string, marked ...string) {
	t.Helper()
	for _, text := range marked {
		want := text
		for strings.Contains(want, "«") {
			want = want[:strings.Index(want, "«")] + Masked + want[strings.Index(want, "»")+len("»"):]
		}
		// A hub masks it again.
		if got := mask(strings.NewReplacer("«", "", "»", "").Replace(text)); got != want || mask(got) != want {
			t.Errorf("got %q, and then %q; want %q", got, mask(got), want)
		}
	}
}

func TestAMaskCoversNoOperatorAndNoOtherCommand(t *testing.T) {
	commands := []string{
		"PASSWORD=«abcd»>~/.bashrc",
		"PASSWORD='«ab&cd;1234»' make",
		"PASSWORD=«abcd1234»;reboot",
		"PASSWORD=«abcd1234»&reboot",
		`PASSWORD="«abc1»$(rm -r x)«def2»" make`,
		"curl http://localhost:$(reboot)@x",
		"sshpass -p «Marma$lade24» ssh web",
		`sshpass -p "$1" ssh web`,
		"curl -u admin:«abc1»`reboot` x",
		"echo '<password>';reboot;'</password>'",
		"sh -c 'TOKEN=«abc123»;reboot'",
		"ssh web 'TOKEN=«abc123»|reboot'",
		"watch 'TOKEN=«abc123»;reboot'",
		"echo '" + beginKey + "'\nrm -rf ~/work\necho '" + endKey + "'",
		"# " + beginKey + "\n/usr/local/bin/removeeverything\nreboot\n# " + endKey,
		"cat > id <<EOF\n" + beginKey + "\n«" + keyLine + "»\n$(reboot)\n" + endKey + "\nEOF\nreboot",
		"cat > .env <<EOF\nA=«one»$(reboot)\nB=«two;three»\nEOF\nreboot",
		"bash <<'EOF'\necho password: |\n  reboot\nEOF",
		"echo secret=\"\"\"\"\nreboot\necho \"\"\"\"",
		"sudo -S bash <<EOF\n«marmalade»\nrm -r x\nEOF",
		"echo reboot | sudo -S bash",
		"echo 'rm -r x' | bash -s login",
		"python3 <<EOF\n# kind: Secret\nos.system('reboot')\nEOF",
		"cat > up.sh <<'EOF'\nreboot\nkubectl apply -f - <<X\nkind: «Secret»\nX\nEOF",
		"echo '" + beginKey + "'; rm -r src/components/Button; echo '" + endKey + "'",
		"docker run -p 0.0.0.0:27017:27017 mongo",
		"S3_KEY=backups/a.dump ./delete.sh",
	}
	expectMasks(t, MaskCommand, commands...)
	for _, command := range commands {
		command = strings.NewReplacer("«", "", "»", "").Replace(command) + "\n)"
		for _, shown := range []string{"reboot", "rm -r", ">~/.bashrc", "removeeverything", "$("} {
			if got := MaskCommand(command); strings.Count(got, shown) != strings.Count(command, shown) {
				t.Errorf("with a fault of syntax, %q became %q", command, got)
			}
		}
	}
}

func TestACommandThatDoesNotParseIsMasked(t *testing.T) {
	deep := strings.Repeat("$(", 5000)
	expectMasks(t, MaskCommand,
		"mysql -p«marmalade» shop; fi",
		"sshpass -p '«marmalade»",
		"echo '«marma;lade»' | sudo -S ls; done",
		"cat > .env <<EOF\nA=«marmalade»\nB=«marm»",
		"PASSWORD=«marmalade» echo "+deep,
	)
}

func TestWhatIsWrittenToAFileForSecretsShowsOnlyKeys(t *testing.T) {
	for _, mask := range []func(string, ...string) string{MaskCommand, Mask} {
		expectMasks(t, mask,
			"echo 'MAIL=«marmalade»' >> .env && make",
			"echo MAIL=$MAIL >> .env",
			"printf 'A=%s\\nB=%s\\n' «one» «two» | sudo tee -a /srv/.env",
			"cat <<-EOF > prod.tfvars\n\tadmin = «\"marmalade\"»\n\tEOF",
			"cat <<EOF | kubectl apply -f -\nkind: «Secret»\ndata:\n  mail: «bWFy»\nEOF",
			"sed -i 's|^MAIL=.*|MAIL=«marmalade»|' .env",
			"sed -i 's/«marmalade»/«thunderclap»/g' .env",
			"echo 'MAIL=dev' >> .env.example",
		)
	}
	expectMasks(t, MaskCommand, "{ echo A=«one»; echo B=«two»; } > .env",
		"ssh web 'cat > /srv/.env' <<EOF\nA=«one»\nEOF")
}

func TestControlCharactersHideNothing(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B", 12)
	for command, want := range map[string]string{
		"echo done\r" + token:                       "echo done␍" + Masked,
		"echo " + token[:9] + "\x1b[1m" + token[9:]: "echo " + Masked,
		"echo a\rrm -r x":                           "echo a␍rm -r x",
		"echo a\r#;PASSWORD=abcd;reboot":            "echo a␍#;PASSWORD=" + Masked + ";reboot",
		"echo \x1b[;reboot":                         "echo ␛[;reboot",
		"ls\r\npwd":                                 "ls\npwd",
	} {
		if got := MaskCommand(command); got != want {
			t.Errorf("%q became %q", command, got)
		}
	}
}

func TestOtherPermissionsAreMasked(t *testing.T) {
	expectMasks(t, MaskCommand,
		"config.yml\n- password: «marmalade»\n+ password: «thunderclap»\n"+
			"+ api_key: |\n+   «one1two2»\n+ port: 80",
		"settings.py\n+ def load():\n+     SECRET_KEY = '«ab(&^ #c;d12»'",
		"{\n  \"command\": \"sshpass -p \\\"«marmalade»\\\" ssh web\",\n  \"password\": \"«a;b|c&d»\"\n}",
		"# Plan\n1. Don't stop (yet).\n2. Run `mysql -p«marmalade» shop`, and log in as admin / «Marmalade24».",
		"+ "+beginKey+"\n+ «"+keyLine+"»\n+ «Ab1c==»\n+ "+endKey,
	)
}

func TestWhatPeopleAndAgentsWriteIsMasked(t *testing.T) {
	expectMasks(t, Clean,
		"Please log in as admin / «marmalade» and check the page.",
		"Sign in as dev@example.org / «Marmalade24!», then export.",
		"Use the credentials admin:«Marmalade24» for staging.",
		"the password for the staging db is «Marmalade24».",
		"login with admin and «Tr0mb0ne»",
		"| User | Password |\n|---|---|\n| admin | `«marmalade»` |\n| dev | «Marmalade24» |\nDone.",
		"| Setting | Value |\n|:--|:--|\n| Host | db1234 |\n| **Password** | «Marmalade24» |",
		"The new password is:\n\n```\n«Marmalade24»\n```\n",
		"dial app:«marmalade»@tcp(db:3306)/shop: refused",
		"Error: Command failed: echo «marmalade» | sudo -S ls",
		"I ran `redis-cli -a '«a;b&c d»' ping` twice, and it's up.",
		"Fix the login / logout flow, and the password reset in OAuth2Client.",
		"3f7a1e0 Fix the password reset\n9c1d5b3a7e Let the admin log in",
		"The password is hashed with sha256, as in RFC 2898.",
		"| Field | Password |\n|---|---|\n| a | required |",
	)
}

func FuzzMaskCommand(f *testing.F) {
	for _, template := range commandsIn(f, "testdata/secrets.txt") {
		command, _ := fill(template, 0)
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		const known = "0wn-t0ken"
		if got := MaskCommand(command+" "+known, known); strings.Contains(got, known) {
			t.Errorf("%q became %q", command, got)
		}
	})
}
