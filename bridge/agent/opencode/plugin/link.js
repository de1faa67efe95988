// It passes OpenCode's events to `beckon hook opencode`, and does what that answers. It judges nothing itself.
// First comes what both versions of OpenCode share, and then a part for each.
import { spawn, spawnSync } from "node:child_process"
import { unwatchFile, watchFile } from "node:fs"
import { readFile } from "node:fs/promises"
import { homedir } from "node:os"
import { join } from "node:path"

const BECKON = "beckon"
const VERSION = 1
/** How long a hook may take, in milliseconds. One that may wait for the owner has no limit. */
const TIMEOUT = 10_000
/** A hook before a command that is still there after this long is waiting for the owner. */
const JUDGED = 6_000

/**
 * @typedef {{allow: boolean, reason?: string, answers?: string[]}} Decision
 * @typedef {{context?: string, systemMessage?: string, halt?: string, refuse?: string, wake?: boolean,
 *   watch?: string, decision?: Decision, run?: number, terminals?: number[]}} Answer
 * @typedef {{hook: string, [field: string]: unknown}} Payload
 * @typedef {import("node:child_process").ChildProcess} Process
 * @typedef {{process: Process, decided?: Decision}} Dialog
 *
 * @typedef {object} Session
 * @property {string} id
 * @property {string} top The session that the user sees. Any other is a subagent.
 * @property {Promise<unknown>} queue Its hooks run in the order of its events.
 * @property {boolean} [started]
 * @property {boolean} [working] It is in a turn, from the prompt on.
 * @property {string} [turn]
 * @property {string} [lastWords]
 * @property {string} [kept] Context that goes with the next step.
 * @property {boolean} [unsent] Sending that has failed.
 * @property {{path: string, listener: () => void}} [bell]
 *
 * @typedef {object} Host What differs between the versions.
 * @property {(s: Session) => object} facts They go with each payload.
 * @property {(id: string) => Promise<string | undefined>} parentOf
 * @property {(message: string, s?: Session) => void} tell It is for the person at the terminal.
 * @property {(s: Session) => Promise<unknown>} halt
 * @property {(s: Session, text: string) => Promise<unknown>} send It gives the model a message, and starts a turn if
 *   there is none.
 */

/** Links the sessions of one folder to beckon. @param {Host} host */
const connect = (host) => {
  /** @type {Map<string, Promise<Session>>} */
  const sessions = new Map()
  /** @type {Map<string, Dialog>} */
  const dialogs = new Map()
  /** @type {Set<string>} */
  const told = new Set()

  /** A fault is told once, and never thrown: that would fail the agent's call. @param {unknown} cause */
  const fault = (cause) => {
    const message = `beckon could not check this step, and replies may not reach the agent: ${cause}`
    if (!told.has(message)) host.tell(message)
    told.add(message)
  }

  /** @param {string} id @returns {Promise<Session>} */
  const find = (id) => {
    const load = async () => {
      const parent = await host.parentOf(id).catch(fault)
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

  /** @param {Session} s @param {Payload} payload @returns {string} */
  const encode = (s, payload) => JSON.stringify({
    version: VERSION, session: s.top, subagent: s.id === s.top ? "" : s.id, turn: s.turn, last_words: s.lastWords,
    pid: process.pid, ...host.facts(s), ...payload,
  })

  /**
   * @param {Session} s @param {Payload} payload
   * @param {(process: Process) => void} [waits] It is given a hook that may wait for the owner.
   * @returns {Promise<Answer>}
   */
  const hook = async (s, payload, waits) => {
    const child = spawn(BECKON, ["hook", "opencode"], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true })
    const limit = waits ? undefined : setTimeout(() => child.kill("SIGKILL"), TIMEOUT)
    waits?.(child)
    let output = ""
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
    child.stdin.on("error", () => {}).end(encode(s, payload))
    await new Promise((done, fail) => child.on("close", done).on("error", fail)).finally(() => clearTimeout(limit))
    /** @type {Answer} */
    const answer = JSON.parse(output || "{}")
    if (answer.systemMessage) host.tell(answer.systemMessage, s)
    if (answer.halt) {
      host.tell(answer.halt, s)
      host.halt(s).catch(fault) // Not awaited: it waits for the call that this hook is holding.
    }
    if (answer.watch && !s.bell) {
      s.bell = { path: answer.watch, listener: () => void inOrder(s.id, rung) }
      watchFile(s.bell.path, { interval: 250, persistent: false }, s.bell.listener)
    }
    return answer
  }

  /** Throws if a command must not run. It is outside the session's queue, so that the end of the turn can reach
   * beckon while this waits. @param {Session} s @param {Payload} payload */
  const guard = async (s, payload) => {
    await s.queue
    const began = Date.now()
    /** @type {Process | undefined} */
    let judge
    const answer = await hook(s, payload, (child) => (judge = child)).catch(fault)
    if (answer?.refuse) throw new Error(answer.refuse)
    if (judge?.exitCode !== 0 && Date.now() - began > JUDGED) {
      throw new Error("[beckon] This command was not run. It needs the owner's yes, and none came.")
    }
  }

  /** @param {Session} s @param {Answer} answer @returns {string} */
  const contextFor = (s, answer) => {
    const context = [s.kept, answer.context].filter(Boolean).join("\n\n")
    s.kept = ""
    return context
  }

  /** Adds an answer's context to what goes with the next step. @param {Session} s @param {Answer} answer */
  const keep = (s, answer) => void (s.kept = contextFor(s, answer))

  /** Passes on an answer's context in a message of its own, never in a tool's output, where any file or page could
   * imitate it. It is kept until it has been sent.
   * @param {Session} s @param {Answer} answer @param {Host["send"]} [send] */
  const say = async (s, answer, send = host.send) => {
    keep(s, answer)
    if (!s.kept) return
    s.unsent = true
    await send(s, s.kept)
    s.kept = ""
    s.unsent = false
    s.working = true
  }

  /** @param {Session} s */
  const rung = async (s) => {
    if (s.working || !(await hook(s, { hook: "bell" })).wake) return
    s.turn = crypto.randomUUID()
    const answer = await hook(s, { hook: "wake" })
    if (answer.context) await say(s, answer)
  }

  /** Waits beside a dialog, and gives it the owner's decision if that comes first.
   * @param {Session} s @param {string} id @param {Payload} payload @param {(d: Decision) => Promise<unknown>} reply */
  const ask = async (s, id, payload, reply) => {
    const { decision } = await hook(s, payload, (process) => dialogs.set(id, { process }))
    if (!decision || !dialogs.has(id)) return
    const dialog = dialogs.get(id)
    dialog.decided = decision
    try {
      await reply(decision)
    } catch (cause) {
      dialog.decided = undefined // The dialog is still open, and how it ends is up to the desk.
      throw cause
    }
  }

  /** @param {Session} s @param {string} id @param {Payload} payload */
  const replied = async (s, id, payload) => {
    const dialog = dialogs.get(id)
    if (!dialogs.delete(id)) return
    await hook(s, { ...payload, decided: dialog.decided })
    dialog.process.kill() // If the desk was very quick, it has only now raised its card.
  }

  const dropDialogs = () => dialogs.forEach((dialog) => dialog.process.kill())

  /** Stops following a session, until its next prompt. @param {Session} s */
  const release = (s) => {
    if (s.bell) unwatchFile(s.bell.path, s.bell.listener)
    s.bell = undefined
    s.started = s.working = false
  }

  /** @param {Session} s */
  const end = async (s) => {
    const { started } = s
    release(s)
    if (started) await hook(s, { hook: "end" })
  }

  return {
    sessions, fault, find, inOrder, encode, hook, guard, contextFor, keep, say, ask, replied, dropDialogs, release,
    end,
  }
}
