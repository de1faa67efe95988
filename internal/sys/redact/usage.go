package redact

// A usage says where a program, or a subcommand that many programs have, takes a secret.
// Each list has spaces between its entries.
type usage struct {
	needs    string // it applies only if one of these words follows
	first    string // or only if one of these comes next
	until    string // from one of these on, the arguments are another program's
	options  string // their value is a secret
	attached string // the same, but only with no space between; the next word is something else
	logins   string // their value is a user, a separator and a password
	verbs    string // the operands after one of these hold a secret
	operand  int    // which of those it is, from 1; or last, or assigned
}

const (
	last     = -1
	assigned = -2 // each value of a NAME=value, or else the second operand
	// itself is the verb of a program that has no subcommands.
	itself = "."
)

// usageOf leaves out long options such as --password, which their name gives away.
//
//nolint:misspell // The broker is named so.
func usageOf(name string) (u usage, known bool) {
	switch name {
	case "mysql", "mysqldump", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlpump", "mysqlbinlog", "mysqlsh",
		"mariadb",
		"mariadb-dump", "7z", "7za", "7zz", "7zr", "rar", "unrar":
		u.attached = "-p"
	case "mysqladmin", "mariadb-admin":
		u = usage{attached: "-p", verbs: "password", operand: 1}
	case "sshpass":
		u = usage{options: "-p", until: "ssh scp sftp rsync ssh-copy-id"}
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "mongostat", "cqlsh", "twine",
		"cypher-shell", "influx", "rabbitmqadmin", "useradd", "usermod", "beeline", "ncftp", "ncftpput", "ncftpget",
		"rdesktop", "mycli", "steghide":
		u.options = "-p"
	case "login":
		u = usage{needs: "-u --user --username -U -n --service-principal", options: "-p"}
	case "docker", "podman", "buildah", "skopeo", "nerdctl", "oras", "helm", "oc", "az", "cf":
		u = usage{needs: "login", options: "-p"}
	case "redis-cli", "valkey-cli", "keydb-cli", "redis-benchmark":
		u = usage{options: "-a", verbs: "AUTH auth", operand: last}
	case "sqlcmd", "bcp", "osql", "tsql", "isql", "mssql-cli", "zip", "unzip", "zipcloak", "mosquitto_pub",
		"mosquitto_sub", "ipmitool":
		u.options = "-P"
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami":
		u.options = "-w"
	case "ldappasswd", "slappasswd":
		u.options = "-w -s -a"
	case "snmpwalk", "snmpget", "snmpset", "snmpbulkwalk":
		u.options = "-c -A -X"
	case "oathtool":
		u = usage{verbs: itself, operand: last}
	case "ssh-keygen":
		u.options = "-N -P"
	case "openssl":
		u = usage{options: "-k -K -hmac", verbs: "passwd", operand: last}
	case "security":
		u = usage{needs: keychainVerbs, options: "-p -w -P"}
	case "signtool", "signtool.exe":
		u.options = "/p"
	case "xfreerdp", "cmdkey":
		u.attached = "/p: /pass:"
	case "nuget":
		u = usage{options: "-k -p", verbs: "setapikey setApiKey", operand: 1}
	case "doctl", "vercel", "codecov", "k3s", "flyctl", "fly", "coveralls":
		u.options = "-t"
	case "curl":
		u.logins = "-u -U --user --proxy-user -E --cert"
	case "http", "https", "xh":
		u = usage{needs: "-a --auth", logins: "-a --auth"}
	case "smbclient", "rpcclient", "smbget", "lftp", "etcdctl":
		u.logins = "-u -U --user"
	case "ab":
		u = usage{needs: "-A -P", logins: "-A -P"}
	case "sqlplus", "sqlldr", "expdp", "impdp", "rman":
		u.logins = itself
	case "htpasswd", "mosquitto_passwd":
		u = usage{needs: "-b", verbs: itself, operand: last}
	case "wpa_passphrase":
		u = usage{verbs: itself, operand: 2}
	case "mkpasswd":
		u = usage{verbs: itself, operand: last}
	case "rabbitmqctl":
		u = usage{verbs: "add_user change_password authenticate_user", operand: 2}
	case "nmcli":
		u = usage{verbs: "password wifi-sec.psk", operand: 1}
	case "mc", "mcli":
		u = usage{needs: "alias user", verbs: "set add", operand: last}
	case "net":
		u = usage{needs: "/add /ADD /domain", verbs: "user", operand: 2}
	case "vault", "bao":
		u = usage{verbs: "login unseal put", operand: assigned}
	case "wandb":
		u = usage{options: "--relogin", verbs: "login", operand: assigned}
	case "snyk", "ngrok", "rclone":
		u = usage{verbs: "auth add-authtoken authtoken obscure", operand: 1}
	case "grafana-cli", "grafana":
		u = usage{verbs: "reset-admin-password", operand: last}
	case "ansible-vault":
		u = usage{verbs: "encrypt_string", operand: 1}
	case "ConvertTo-SecureString":
		u = usage{verbs: itself, operand: 1}
	case "secret", "secrets", "user-secrets", "secretsmanager":
		u = usage{first: secretVerbs, options: secretOptions, verbs: "set", operand: assigned}
	case "put-parameter":
		u = usage{needs: "SecureString --type=SecureString", options: "--value"}
	case "pulumi":
		u = usage{needs: "--secret", verbs: "set", operand: last}
	default:
		return u, false
	}
	return u, true
}

const (
	keychainVerbs = "unlock-keychain create-keychain add-generic-password add-internet-password import"
	secretVerbs   = "set create put add update generic create-secret put-secret-value update-secret"
	secretOptions = "-b --body --value --secret-string --secret-binary --from-literal --data"
)
