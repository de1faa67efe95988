// Package conformance holds the tests that every client's adapter must pass. It has no code.
package conformance
