// It passes OpenCode's events to `beckon hook opencode`, and does what that answers. It judges nothing itself.
// First comes what both versions of OpenCode share, and then a part for each.
import { spawn, spawnSync } from "node:child_process"
import { existsSync, unwatchFile, watchFile } from "node:fs"
import { readFile } from "node:fs/promises"
import { homedir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"

const BECKON = "beckon"
const VERSION = 1
/** How long a hook may take, in milliseconds. One that may wait for the owner has no limit. */
const TIMEOUT = 10_000
/** A hook before a command that is still there after this long is waiting for the owner. */
const JUDGED = 6_000

/**
 * @typedef {{allow: boolean, reason?: string, answers?: string[]}} Decision
 * @typedef {{context?: string, mail?: string, systemMessage?: string, halt?: string, refuse?: string, wake?: boolean,
 *   watch?: string, decision?: Decision, among?: string, run?: number, terminals?: number[]}} Answer
 * @typedef {{hook: string, [field: string]: unknown}} Payload
 * @typedef {import("node:child_process").ChildProcess} Process
 *
 * @typedef {object} Session
 * @property {string} id
 * @property {string} top The session that the user sees. Any other is a subagent.
 * @property {Promise<unknown>} queue Its hooks run in the order of its events.
 * @property {boolean} [started]
 * @property {boolean} [working] It is in a turn, from the prompt on.
 * @property {string} [turn]
 * @property {Answer[]} kept Their context goes with the next step.
 * @property {"offered" | "unsent" | "sent" | "seen"} [mail] How far the last mail has got. Each hook is told.
 * @property {Payload} [ifNoTurn] It is set until a turn that beckon has asked for begins.
 * @property {Set<string>} finishing The calls that have run, and whose results OpenCode has yet to store.
 * @property {"due" | "sent"} [halt] A halt waits for those, or the model would be told that they were interrupted.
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

/** Gives an error's own words. Not all that OpenCode throws is an Error. @param {unknown} cause @returns {string} */
const describe = (cause) => String(cause?.message || cause?.data?.message || cause?._tag || JSON.stringify(cause))

/** Links the sessions of one folder to beckon. @param {Host} host */
const connect = (host) => {
  /** @type {Map<string, Promise<Session>>} */
  const sessions = new Map()
  /** @type {Set<string>} */
  const told = new Set()

  /** A fault is told once, and never thrown: that would fail the agent's call. @param {unknown} cause */
  const fault = (cause) => {
    const message = `beckon could not check this step, and replies may not reach the agent: ${describe(cause)}`
    if (!told.has(message)) host.tell(message)
    told.add(message)
  }

  /** @param {string} id @returns {Promise<Session>} */
  const find = (id) => {
    const load = async () => {
      const parent = await host.parentOf(id).catch(fault)
      const top = parent ? (await find(parent)).top : id
      return { id, top, queue: Promise.resolve(), kept: [], finishing: new Set() }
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
    version: VERSION, session: s.top, subagent: s.id === s.top ? "" : s.id, turn: s.turn, pid: process.pid,
    mail: s.mail, ...host.facts(s), ...payload,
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
    if (answer.mail) s.mail = "offered"
    if (answer.systemMessage) host.tell(answer.systemMessage, s)
    if (answer.halt) {
      if (!s.halt) host.tell(answer.halt, s)
      s.halt = "due"
      if (s.finishing.size === 0) haltIfDue(s)
    }
    if (answer.watch && !s.bell && s.id === s.top) {
      s.bell = { path: answer.watch, listener: () => void inOrder(s.id, rung) }
      watchFile(s.bell.path, { interval: 250, persistent: false }, s.bell.listener)
    }
    return answer
  }

  /** @param {Session} s */
  const haltIfDue = (s) => {
    if (s.halt !== "due") return
    s.halt = "sent"
    host.halt(s).catch(fault) // Not awaited: it waits for any hook that holds the turn.
  }

  /** It is for the end of a turn, and for a prompt, which lifts any halt. @param {Session} s */
  const forgetHalt = (s) => {
    s.halt = undefined
    s.finishing.clear()
  }

  /** Throws if the call comes after a halt. @param {Session} s */
  const beginCall = (s) => {
    if (!s.halt) return
    haltIfDue(s)
    throw new Error("[beckon] This was not run: the owner has stopped the session.")
  }

  /** @param {string} id @param {string} call @param {(s: Session) => unknown} work */
  const finishCall = async (id, call, work) => {
    const s = await find(id)
    s.finishing.add(call)
    await inOrder(id, work)
  }

  /** @param {Session} s @param {string} call */
  const noteStored = (s, call) => {
    if (s.finishing.delete(call) && s.finishing.size === 0) haltIfDue(s)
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

  /** Adds an answer's context to what goes with the next step. @param {Session} s @param {Answer} answer */
  const keep = (s, answer) => void (answer.context && s.kept.push(answer))

  /** Passes on an answer's context in a message of its own, never in a tool's output, where any file or page could
   * imitate it. If OpenCode will not take it, the mail in it goes back to beckon, and the rest is kept.
   * @param {Session} s @param {Answer} answer @param {Host["send"]} [send]
   * @returns {Promise<string | undefined>} Why it was not sent. */
  const say = async (s, answer, send = host.send) => {
    keep(s, answer)
    const due = s.kept.splice(0)
    if (due.length === 0) return
    try {
      await send(s, due.map(({ context }) => context).join("\n\n"))
      s.working = true
      if (s.mail === "offered") s.mail = "sent"
    } catch (cause) {
      if (s.mail === "offered") s.mail = "unsent"
      for (const { context, mail = "" } of due) keep(s, { context: context.replace(mail, "").trim() })
      fault(cause)
      return describe(cause)
    }
  }

  /** Says what should set an idle agent going. If that fails, no other hook would come, so this one tells beckon.
   * @param {Session} s @param {Answer} answer @param {Payload} onFailure */
  const carryOn = async (s, answer, onFailure) => {
    if (!answer.context) return
    const earlier = [...s.kept]
    s.ifNoTurn = onFailure
    const failure = await say(s, answer)
    if (!failure) return
    s.kept = earlier.filter(({ mail }) => !mail) // This answer was for a turn that has not come.
    await giveUpTurn(s, failure)
  }

  /** @param {Session} s @param {string} failure */
  const giveUpTurn = async (s, failure) => {
    const payload = { ...s.ifNoTurn, failure }
    s.ifNoTurn = undefined
    s.working = false
    if (s.mail === "sent") s.mail = "unsent"
    await hook(s, payload)
  }

  /** The model is about to be called, with all that has been sent. @param {Session} s */
  const noteStep = (s) => {
    s.ifNoTurn = undefined
    if (s.mail === "sent") s.mail = "seen"
  }

  /** @param {Session} s */
  const rung = async (s) => {
    if (s.working || !(await hook(s, { hook: "bell" })).wake) return
    s.turn = crypto.randomUUID()
    await carryOn(s, await hook(s, { hook: "wake" }), { hook: "wake.failed" })
  }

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
    sessions, fault, find, inOrder, encode, hook, release, end, ...mirrorDialogs({ fault, inOrder, hook }),
    keep, say, carryOn, giveUpTurn, noteStep, rung,
    guard, beginCall, finishCall, noteStored, forgetHalt, haltIfDue,
  }
}
