package memory

import (
	"cmp"
	"strings"
	"sync"
)

// names are common options that split at their capitals, and that people also type without them.
// No rule tells these from an identifier such as JobQueue, which must split.
var names = sync.OnceValue(func() map[string]string {
	byLower := map[string]string{}
	for name := range strings.FieldsSeq(`SQLite PostgreSQL MySQL MariaDB MongoDB DynamoDB DuckDB CouchDB InfluxDB CockroachDB RocksDB LevelDB
		ClickHouse BigQuery OpenSearch RabbitMQ ZeroMQ SQLAlchemy TypeORM GraphQL gRPC tRPC OpenAPI OAuth WebSocket WebSockets
		TypeScript JavaScript NodeJS NestJS FastAPI jQuery SwiftUI PowerShell ESLint JUnit CMake NumPy SciPy PyTorch TensorFlow LangChain
		GitHub GitLab CircleCI OpenAI OpenSSL OpenTelemetry SendGrid PayPal macOS iOS`) {
		byLower[strings.ToLower(name)] = name
	}
	return byLower
})

// ProseWords is Words for comparing what people wrote, in which sqlite is SQLite.
func ProseWords(text string) []string { return Words(spelledAlike(text)) }

// spelledAlike returns the text's tokens, with each of the names in its own letter case.
func spelledAlike(text string) string {
	var out strings.Builder
	for token := range tokens(text) {
		out.WriteString(cmp.Or(names()[strings.ToLower(token)], token))
		out.WriteByte(' ')
	}
	return out.String()
}
