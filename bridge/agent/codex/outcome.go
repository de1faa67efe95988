package codex

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// An outcome is how a call stood when the model heard of it.
type outcome struct {
	output string
	result detect.Result
	// exitCode is set if a command has ended with one.
	exitCode int
	// job names what is still running, for the calls that poll it.
	job string
	// dir is where a command ran, if that is recorded.
	dir string
}

func exited(output string, code *int) outcome {
	switch {
	case code == nil:
		return outcome{output: output}
	case *code == 0:
		return outcome{output: output, result: detect.Succeeded}
	}
	return outcome{output: output, result: detect.Failed, exitCode: *code}
}

func processJob(id string) string { return "process " + id }
func scriptJob(id string) string  { return "script " + id }

// unframe takes off what Codex puts round the output of a command, a patch or a script. Older versions
// write an object, and newer ones some lines before the output. It reports false if there is neither.
func unframe(text string) (o outcome, framed bool) {
	if strings.HasPrefix(text, "{") {
		return unframeObject(text)
	}
	frame, output, framed := strings.Cut(text, "\nOutput:\n")
	if !framed {
		return sandboxDenial(text)
	}
	o.output = output
	for line := range strings.SplitSeq(frame, "\n") { // A command may be repeated above, so the last match counts.
		at := strings.LastIndexByte(line, ' ') + 1
		switch label, value := line[:at], line[at:]; label {
		case "Process exited with code ", "Exit code: ":
			if code, err := strconv.Atoi(value); err == nil {
				o = exited(output, &code)
			}
		case "Process running with session ID ":
			o = outcome{output: output, job: processJob(value)}
		case "Script running with cell ID ":
			o = outcome{output: output, job: scriptJob(value)}
		}
	}
	return o, true
}

// sandboxDenial reads the error in which some versions report a command that ran, and that the sandbox made fail.
func sandboxDenial(text string) (o outcome, found bool) {
	var code int
	_, rest, _ := strings.Cut(text, "Sandbox(Denied { output: ExecToolCallOutput { exit_code: ")
	if _, err := fmt.Sscanf(rest, "%d", &code); err != nil || !strings.HasPrefix(text, "exec_command failed") {
		return outcome{output: text}, false
	}
	return exited(text, &code), true
}

func unframeObject(text string) (o outcome, framed bool) {
	object, _ := transcript.Decode[struct {
		Output   string
		ExitCode *int        `json:"exit_code"`
		Process  json.Number `json:"session_id"`
		Chunk    string      `json:"chunk_id"`
		Metadata struct {
			ExitCode *int `json:"exit_code"`
		}
	}]([]byte(text))
	switch {
	case object.Metadata.ExitCode != nil:
		return exited(object.Output, object.Metadata.ExitCode), true
	case object.Chunk != "" && object.ExitCode != nil:
		return exited(object.Output, object.ExitCode), true
	case object.Chunk != "" && object.Process != "":
		return outcome{output: object.Output, job: processJob(object.Process.String())}, true
	}
	return outcome{output: text}, false
}

// patchOutcome reads what Codex says of a patch. A refusal has no frame.
func patchOutcome(text string) outcome {
	o, framed := unframe(text)
	if !framed {
		o.result = detect.Failed
		if strings.HasPrefix(text, "Success.") {
			o.result = detect.Succeeded
		}
	}
	o.exitCode = 0
	return o
}

// wasCalledOff reports whether Codex says that the owner interrupted or refused the call.
func wasCalledOff(text string) bool {
	if _, framed := unframe(text); framed {
		return false
	}
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.HasPrefix(last, "aborted by user") || strings.Contains(last, "rejected by user")
}
