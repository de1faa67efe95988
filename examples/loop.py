#!/usr/bin/env python3
"""An agent loop of your own under beckon, through `beckon hook json`.

Its stand-in for a model repeats a failing command until it gets a hint, and then asks.
Answer in the DM, or with `beckon list` and `beckon answer`.
"""

import json
import os
import subprocess
import sys
import uuid
from typing import Literal, Sequence, TypedDict


class Step(TypedDict):
    tool: Literal["shell", "edit", "read", "search", "wait", "other"]
    input: str
    output: str
    failed: bool


class Reply(TypedDict, total=False):
    context: str
    halt: str
    refuse: str
    notice: str


Event = Literal["start", "prompt", "command", "step", "stop", "end"]


class Run:
    """One conversation, of which beckon is told each event."""

    def __init__(self) -> None:
        self.session = str(uuid.uuid4())
        self.conversation: list[str] = []

    def tell(self, event: Event, text: str = "", steps: Sequence[Step] = ()) -> Reply:
        """Sends an event, acts on what any reply may hold, and returns it."""
        payload = {"event": event, "session": self.session, "agent": "example loop", "pid": os.getpid(), "text": text, "steps": steps}
        try:
            reply: Reply = json.loads(subprocess.check_output(["beckon", "hook", "json"], input=json.dumps(payload).encode()))
        except (OSError, subprocess.CalledProcessError) as error:  # A missing beckon is no reason to stop the agent.
            reply = {"notice": f"beckon did not run: {error}"}
        if "notice" in reply:
            print(reply["notice"], file=sys.stderr)
        if "halt" in reply:
            sys.exit(reply["halt"])
        if "context" in reply:
            print(reply["context"])
            self.conversation.append(reply["context"])
        return reply

    def shell(self, command: str) -> Step:
        refusal = self.tell("command", command).get("refuse")
        if refusal:
            self.conversation.append(refusal)
            return {"tool": "other", "input": command, "output": refusal, "failed": True}
        print("$", command)
        env = {**os.environ, "BECKON_SESSION_ID": self.session}
        done = subprocess.run(command, shell=True, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        self.conversation.append(done.stdout)
        return {"tool": "shell", "input": command, "output": done.stdout, "failed": done.returncode != 0}

    def turn(self, task: str) -> None:
        self.conversation.append(task)
        self.tell("prompt", task)
        while True:
            command, words = model("\n".join(self.conversation))
            if command:
                self.tell("step", steps=[self.shell(command)])
                continue
            print(words)
            if "context" not in self.tell("stop", words):
                return


def model(conversation: str) -> tuple[str, str]:
    """Yours goes here. It returns a command to run, or else its last words."""
    if "The owner wrote" in conversation:
        return "", "Thank you, I will look there."
    if "Raised card" in conversation:
        return "", "I have asked where they are."
    if "beckon ask failed" in conversation or conversation.count("no-such-notes") > 10:
        return "", "I give up."
    if "This looks like a loop" in conversation:
        return 'beckon ask "Where are the release notes?" || echo beckon ask failed', ""
    return "cat no-such-notes.txt", ""


if __name__ == "__main__":
    run = Run()
    run.tell("start")
    try:
        run.turn("Show the release notes")
    finally:
        run.tell("end")
