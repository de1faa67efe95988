// It passes OpenCode's events to `beckon hook opencode`, and does what that answers. It judges nothing itself.
import { spawn } from "node:child_process"
import { unwatchFile, watchFile } from "node:fs"

const BECKON = "beckon"
const VERSION = 1
/** How long a hook may take, in milliseconds. One that may wait for the owner has no limit. */
const TIMEOUT = 10_000
/** A hook before a command that is still there after this long is waiting for the owner. */
const JUDGED = 6_000

/**
 * @typedef {{allow: boolean, reason?: string, answers?: string[]}} Decision
 * @typedef {{context?: string, systemMessage?: string, halt?: string, refuse?: string, wake?: boolean,
 *   watch?: string, decision?: Decision}} Answer
 * @typedef {{hook: string, input?: object, output?: object, event?: BusEvent, decided?: Decision}} Payload
 * @typedef {{type: string, properties: Properties}} BusEvent
 * @typedef {{sessionID?: string, id?: string, requestID?: string, part?: Part,
 *   error?: {name: string}, status?: {type: string}}} Properties
 * @typedef {{id?: string, sessionID?: string, messageID?: string, type: string, text?: string, synthetic?: boolean,
 *   callID?: string, state?: {status: string, metadata?: {interrupted?: boolean}}, time?: {end?: number}}} Part
 * @typedef {{agent?: string, model?: object, variant?: string, system?: string,
 *   tools?: object, format?: object}} Setting
 *   What the user chose for the session.
 * @typedef {{process: import("node:child_process").ChildProcess, decided?: Decision}} Dialog
 *
 * @typedef {object} Session
 * @property {string} id
 * @property {string} top The session that the user sees. Any other is a subagent.
 * @property {Promise<unknown>} queue Its hooks run in the order of its events.
 * @property {boolean} [started]
 * @property {boolean} [working] It is in a turn, from the prompt on.
 * @property {boolean} [busy] OpenCode has begun that turn. It can report one end twice.
 * @property {string} [turn]
 * @property {string} [lastWords]
 * @property {BusEvent} [error] What is ending this turn.
 * @property {string} [kept] Context that goes with the next step.
 * @property {string} [bell]
 * @property {Setting} [setting]
 */

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Beckon = async ({ client, directory }) => {
  const loaded = Symbol.for(`beckon in ${directory}`) // It may be installed both for the user and in the project.
  if (globalThis[loaded]) return {}
  globalThis[loaded] = true

  const unattended = process.argv.includes("run")
  /** @type {Map<string, Promise<Session>>} */
  const sessions = new Map()
  /** @type {Map<string, Dialog>} */
  const dialogs = new Map()
  /** @type {Set<string>} The prompts that this plugin has sent, and that are yet to come back through its hook. */
  const sent = new Set()
  /** @type {Set<string>} */
  const told = new Set()

  /** @param {string} message */
  const tell = (message) => {
    if (unattended) console.error(message)
    else client.tui.showToast({ body: { message, variant: "info", duration: 10_000 } }).catch(() => {})
  }

  /** A fault is told once, and never thrown: that would fail the agent's call. @param {unknown} cause */
  const fault = (cause) => {
    const message = `beckon could not check this step, and replies may not reach the agent: ${cause}`
    if (!told.has(message)) tell(message)
    told.add(message)
  }

  /** @param {string} id @returns {Promise<Session>} */
  const find = (id) => {
    const load = async () => {
      const parent = (await client.session.get({ path: { id } }).catch(fault))?.data?.parentID
      return { id, top: parent ? (await find(parent)).top : id, queue: Promise.resolve() }
    }
    if (!sessions.has(id)) sessions.set(id, load())
    return sessions.get(id)
  }

  /** @param {string} id @param {(s: Session) => unknown} work */
  const inOrder = async (id, work) => {
    const s = await find(id)
    await (s.queue = s.queue.then(() => work(s)).catch(fault))
  }

  /** @param {Session} s @param {Payload} payload @param {string} [dialog] @returns {Promise<Answer>} */
  const hook = async (s, payload, dialog) => {
    const child = spawn(BECKON, ["hook", "opencode"], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true })
    const guards = payload.hook === "tool.execute.before"
    const began = Date.now()
    const limit = dialog || guards ? undefined : setTimeout(() => child.kill("SIGKILL"), TIMEOUT)
    if (dialog) dialogs.set(dialog, { process: child })
    let output = ""
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
    child.stdin.on("error", () => {}).end(JSON.stringify({
      version: VERSION, session: s.top, subagent: s.id === s.top ? "" : s.id, turn: s.turn, last_words: s.lastWords,
      directory, pid: process.pid, unattended, ...payload,
    }))
    await new Promise((done, fail) => child.on("close", done).on("error", fail)).finally(() => clearTimeout(limit))
    if (guards && !output && child.exitCode !== 0 && Date.now() - began > JUDGED) {
      return { refuse: "[beckon] This command was not run. It needs the owner's yes, and none came." }
    }
    /** @type {Answer} */
    const answer = JSON.parse(output || "{}")
    if (answer.systemMessage) tell(answer.systemMessage)
    if (answer.halt) {
      tell(answer.halt)
      // Not awaited: it waits for the call that this hook is holding.
      client.session.abort({ path: { id: s.top } }).catch(fault)
    }
    if (answer.watch && !s.bell) {
      s.bell = answer.watch
      watchFile(s.bell, { interval: 250, persistent: false }, () => inOrder(s.id, rung))
    }
    return answer
  }

  /** Says something in a message of its own, never in a tool's output, where any file or page could imitate it.
   * Without its setting, the message would move the session to the default agent and model, and out of plan mode.
   * @param {Session} s @param {string} text */
  const say = async (s, text) => {
    if (!text) return
    const request = { path: { id: s.id }, body: { ...s.setting, noReply: s.working, parts: [{ type: "text", text }] } }
    sent.add(text)
    const { error } = await (s.working ? client.session.prompt(request) : client.session.promptAsync(request))
    if (!error) return void (s.working = true)
    s.kept = text
    throw new Error(JSON.stringify(error))
  }

  /** @param {Session} s @param {Answer} answer @returns {string} */
  const contextFor = (s, answer) => {
    const context = [s.kept, answer.context].filter(Boolean).join("\n\n")
    s.kept = ""
    return context
  }

  /**
   * @param {Session} s @param {string | undefined} variant
   * @param {{message: Setting & {id: string}, parts: Part[]}} prompt
   */
  const prompted = async (s, variant, { message, parts }) => {
    const { id, agent, model, system, tools, format } = message
    s.setting = { agent, model, variant, system, tools, format }
    if (!s.working) s.turn = id
    s.working = true
    if (s.id !== s.top) return
    if (!s.started) s.kept = (await hook(s, { hook: "start" })).context
    s.started = true
    const texts = parts.filter((part) => part.type === "text" || part.type === "subtask")
    const text = contextFor(s, await hook(s, { hook: "chat.message", output: { parts: texts } }))
    if (text && parts.length) {
      parts.push({ id: parts.at(-1).id + "b", sessionID: s.id, messageID: id, type: "text", text, synthetic: true })
    }
  }

  /** @param {Session} s */
  const rung = async (s) => {
    if (s.working || !(await hook(s, { hook: "bell" })).wake) return
    s.turn = crypto.randomUUID()
    const answer = await hook(s, { hook: "wake" })
    if (answer.context) await say(s, contextFor(s, answer))
  }

  /** @param {Session} s @param {BusEvent} event */
  const idle = async (s, event) => {
    const ends = s.busy && s.working
    s.busy = false
    if (!ends) return
    s.working = false
    const answer = await hook(s, { hook: "event", event: s.error ?? event })
    s.error = s.lastWords = undefined
    if (answer.context) await say(s, contextFor(s, answer))
  }

  /** @param {Session} s @param {BusEvent} event */
  const asked = async (s, event) => {
    const id = event.properties.id
    const { decision } = await hook(s, { hook: "event", event }, id)
    if (!decision || !dialogs.has(id)) return
    dialogs.get(id).decided = decision
    // The plugin's client has no method for a question, or for a denial with its reason.
    await client._client.post(event.type === "question.asked"
      ? { url: `/question/${id}/reply`, body: { answers: decision.answers.map((answer) => [answer]) } }
      : {
          url: `/permission/${id}/reply`,
          body: { reply: decision.allow ? "once" : "reject", message: decision.reason },
        })
  }

  /** @param {Session} s @param {BusEvent} event */
  const replied = async (s, event) => {
    const dialog = dialogs.get(event.properties.requestID)
    if (!dialogs.delete(event.properties.requestID)) return
    await hook(s, { hook: "event", event, decided: dialog.decided })
    dialog.process.kill() // If the desk was very quick, it has only now raised its card.
  }

  /** @param {Session} s @param {BusEvent} event */
  const partChanged = async (s, event) => {
    const { part } = event.properties
    if (part.type === "text") return void (s.lastWords = part.text)
    if (!s.working || s.error || part.state.metadata?.interrupted) return
    await say(s, contextFor(s, await hook(s, { hook: "event", event })))
  }

  /** @param {BusEvent} event @returns {((s: Session, event: BusEvent) => unknown) | undefined} */
  const handlerOf = ({ type, properties: { part, error, status } }) => {
    switch (type) {
      case "session.status":
        return status.type === "busy" ? (s) => (s.busy = true) : undefined
      case "session.idle":
        return idle
      case "session.error": // After an overflow, the turn goes on with a summary.
        if (error?.name === "ContextOverflowError") return undefined
        return (s, event) => (s.error = s.working ? event : undefined)
      case "session.compacted":
        return async (s, event) => (s.kept = (await hook(s, { hook: "event", event })).context)
      case "session.deleted":
        return end
      case "message.part.updated":
        return (part.type === "text" && part.time?.end) || part.state?.status === "error" ? partChanged : undefined
      case "permission.asked":
      case "question.asked": // `opencode run` refuses them itself, at once.
        return unattended ? undefined : (s, event) => void asked(s, event).catch(fault)
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return replied
    }
  }

  /** @param {Session} s */
  const end = async (s) => {
    if (s.bell) unwatchFile(s.bell)
    if (s.started) await hook(s, { hook: "end" })
    sessions.delete(s.id)
  }

  return {
    "chat.message": async (input, output) => {
      if (!sent.delete(output.parts[0]?.text)) await inOrder(input.sessionID, (s) => prompted(s, input.variant, output))
    },

    // It is outside the session's queue, so that the end of the turn can reach beckon while this waits.
    "tool.execute.before": async (input, output) => {
      if (input.tool !== "bash") return
      const s = await find(input.sessionID)
      await s.queue
      const answer = await hook(s, { hook: "tool.execute.before", input, output: { args: output.args } }).catch(fault)
      if (answer?.refuse) throw new Error(answer.refuse)
    },

    "tool.execute.after": (input, result) => inOrder(input.sessionID, async (s) => {
      if (!result || !s.working || s.error?.properties.error?.name === "MessageAbortedError") return
      s.error = undefined // The turn has outlived it.
      const { output, metadata, content } = result
      const answer = await hook(s, { hook: "tool.execute.after", input, output: { output, metadata, content } })
      await say(s, contextFor(s, answer))
    }),

    "shell.env": async (input, output) => {
      if (input.sessionID) output.env.OPENCODE_SESSION_ID = (await find(input.sessionID)).top
    },

    event: async ({ event }) => {
      try {
        const handle = event.properties?.sessionID && handlerOf(event)
        if (handle) await inOrder(event.properties.sessionID, (s) => handle(s, event))
      } catch (cause) {
        fault(cause)
      }
    },

    dispose: async () => {
      delete globalThis[loaded]
      for (const dialog of dialogs.values()) dialog.process.kill()
      await Promise.all([...sessions.keys()].map((id) => inOrder(id, end)))
    },
  }
}
