// OpenCode 2 loads its plugins in a background service, once for each folder. Terminals come and go unseen.

/** A session with no known terminal ends once it has been idle for this long, in milliseconds. */
const IDLE_LIFE = 24 * 60 * 60 * 1000

/**
 * @typedef {import("@opencode/plugin").Plugin.Context} Context
 * @typedef {{type: string, data: EventData}} ServiceEvent
 * @typedef {{sessionID?: string, id?: string, requestID?: string, source?: {id: string}, form?: Form,
 *   error?: CallError, location?: {directory: string}}} EventData
 * @typedef {{id: string, sessionID: string, metadata?: {kind?: string}, fields: {key: string, type: string}[]}} Form
 * @typedef {{type?: string, _tag?: string, message: string, error?: CallError}} CallError
 * @typedef {{tool: string, sessionID: string, id: string, input: unknown, status?: string,
 *   result?: {content?: string | object[], metadata?: object}, error?: CallError}} Call
 *
 * @typedef {object} V2State
 * @property {Map<string, Call | undefined>} [calls] Those that have begun. One script's calls share its id.
 * @property {Process} [stopping] The hook at its stop, which may wait for an answer.
 * @property {ReturnType<typeof setInterval>} [expiry]
 * @property {number[]} [terminals] The processes that its last prompt may have been typed in.
 * @typedef {Session & V2State} V2Session
 */

/** Plugins have no way to answer a question, but the service's clients do. A private server is not registered.
 * @returns {Promise<{url: string, password: string} | undefined>} */
const findOwnService = async () => {
  const state = process.env.XDG_STATE_HOME ?? join(homedir(), ".local", "state")
  const service = await readFile(join(state, "opencode", "service.json"), "utf8").then(JSON.parse).catch(() => {})
  return service?.pid === process.pid ? service : undefined
}

/** @param {Form} form @param {string[]} answers */
const answerForm = async (form, answers) => {
  const { url, password } = await findOwnService()
  const pairs = form.fields.map(({ key, type }, i) => [key, type === "multiselect" ? [answers[i]] : answers[i]])
  const response = await fetch(new URL(`/api/session/${form.sessionID}/form/${form.id}/reply`, url), {
    method: "POST",
    headers: {
      "content-type": "application/json",
      authorization: `Basic ${Buffer.from(`opencode:${password}`).toString("base64")}`,
    },
    body: JSON.stringify({ answer: Object.fromEntries(pairs) }),
  })
  if (!response.ok) throw new Error(`OpenCode did not take the answer: ${response.status}`)
}

/** @param {number} pid */
const runs = (pid) => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Gives one listener all that is to be done as the service exits, and one time limit.
 * @param {(limit: number) => void} work */
const atExit = (work) => {
  const key = Symbol.for("beckon at exit")
  if (!globalThis[key]) {
    process.once("exit", () => {
      const limit = Date.now() + TIMEOUT
      globalThis[key].forEach((each) => each(limit))
    })
  }
  globalThis[key] = [...(globalThis[key] ?? []), work]
}

/** Gives a call in the form in which OpenCode stores it. @param {Call} call */
const stored = ({ tool, input, status, result, error }) => {
  const content = typeof result?.content === "string" ? [{ type: "text", text: result.content }] : result?.content
  const cause = error?.error?.message ? error.error : error
  const type = cause?._tag?.startsWith("Permission.") ? "permission.rejected" : cause?.type
  const texts = content?.filter((part) => part.type === "text")
  const failure = cause && { type, message: cause.message }
  return { name: tool, state: { status, input, content: texts, metadata: result?.metadata, error: failure } }
}

/** Follows one folder for as long as the service runs. OpenCode unloads a folder's plugins after an idle hour, and
 * when its config changes, but an answer must still wake its sessions. @param {Context} ctx */
const followFolder = (ctx) => {
  const { directory } = ctx.location
  /** @type {number[]} The latest `opencode run` processes, in any folder, whose one prompt has come. */
  const knownRuns = (globalThis[Symbol.for("beckon's runs")] ??= [])
  /** @type {Set<string>} The sessions whose turn is that of such a process. */
  const unattended = new Set()
  /** @type {Set<V2Session>} */
  const live = new Set()
  /** @type {Map<string, string>} The top session of each subagent. */
  const tops = new Map()
  /** @type {{message: string, top?: string}[]} They wait for the end of a turn, which any message would prolong. */
  let notices = []
  let answersForms = false

  const link = connect({
    facts: (s) => ({ api: 2, directory, unattended: unattended.has(s.top), answers_forms: answersForms }),
    parentOf: async (sessionID) => (await ctx.session.get({ sessionID })).parentID,
    tell: (message, s) => notices.push({ message, top: s?.top }),
    halt: (s) => Promise.all([...new Set([s.top, s.id])].map((sessionID) => ctx.session.interrupt({ sessionID }))),
    send: (s, text) => ctx.session.synthetic({ sessionID: s.id, text, description: text }),
  })
  const { fault, find, inOrder, hook, say } = link

  /** @param {V2Session} s @param {object} [origin] */
  const beginTurn = async (s, origin) => {
    clearInterval(s.expiry)
    if (!s.working) s.turn = crypto.randomUUID()
    s.working = true
    if (s.id !== s.top) return void tops.set(s.id, s.top)
    if (s.started) return
    answersForms = Boolean(await findOwnService())
    link.keep(s, await hook(s, { hook: "start", ...origin }))
    s.started = true
    live.add(s)
  }

  /** @param {V2Session} s @param {string} prompt */
  const prompted = async (s, prompt) => {
    if (s.id !== s.top) return beginTurn(s)
    const origin = { prompt, known_runs: knownRuns }
    unattended.delete(s.id)
    await beginTurn(s, origin)
    const answer = await hook(s, { hook: "prompt", ...origin })
    if (answer.run) {
      unattended.add(s.id)
      knownRuns.push(answer.run)
      knownRuns.splice(0, knownRuns.length - 100)
    }
    s.terminals = answer.terminals
    // It is the prompt that starts the turn.
    await say(s, answer, (_, text) => ctx.session.synthetic({ sessionID: s.id, text, resume: false }))
  }

  /** A turn can begin with no prompt, as when background work ends. @param {V2Session} s */
  const stepping = async (s) => {
    if (s.working) return s.unsent && say(s, {})
    await beginTurn(s)
    if (s.id === s.top) await say(s, await hook(s, { hook: "notified" }))
  }

  /** @param {Call} call */
  const calling = async (call) => {
    /** @type {V2Session} */
    const s = await find(call.sessionID)
    s.calls ??= new Map()
    const isShared = s.calls.has(call.id) && s.calls.get(call.id)?.tool !== "execute"
    s.calls.set(call.id, isShared ? undefined : call)
    if (call.tool === "shell") await link.guard(s, { hook: "execute.before", call: stored(call) })
  }

  /** @param {V2Session} s @param {Call} call */
  const called = async (s, call) => {
    s.calls?.delete(call.id)
    if (s.working) await say(s, await hook(s, { hook: "execute.after", call: stored(call) }))
  }

  /** A message that this sends makes the turn go on. @param {V2Session} s @param {readonly object[]} background */
  const stopping = async (s, background) => {
    const messages = await ctx.session.context({ sessionID: s.id }).catch(fault)
    const content = messages?.findLast((message) => message.type === "assistant")?.content ?? []
    s.lastWords = content.filter((part) => part.type === "text").map((part) => part.text).join("\n")
    const payload = { hook: "idle", background: background.length > 0 }
    const answer = await hook(s, payload, (child) => (s.stopping = child)).catch(fault)
    s.working = Boolean(s.stopping?.killed) // The event of the interruption then ends the turn.
    s.lastWords = s.stopping = undefined
    if (answer?.context) await say(s, answer)
  }

  /** @param {V2Session} s */
  const end = async (s) => {
    clearInterval(s.expiry)
    live.delete(s)
    await link.end(s)
    unattended.delete(s.id)
  }

  /** @param {V2Session} s */
  const showNotices = async (s) => {
    const due = notices.filter(({ top }) => !top || top === s.id)
    notices = notices.filter((notice) => !due.includes(notice))
    const text = "[beckon] The terminal has shown the owner a notice. It asks nothing of you."
    for (const { message } of due) {
      await ctx.session.synthetic({ sessionID: s.id, text, description: message, resume: false })
    }
  }

  /** @param {V2Session} s @param {ServiceEvent} event */
  const finished = async (s, event) => {
    if (s.working && event.type !== "session.execution.succeeded") {
      s.working = false
      await hook(s, { hook: "event", event })
    }
    if (s.working) return // The next turn has begun.
    s.calls = undefined
    if (s.id !== s.top) return
    await showNotices(s)
    if (unattended.has(s.id)) return end(s)
    clearInterval(s.expiry)
    // Whoever closes their terminal in mid-turn has left the session to the service, and may reply from afar.
    const terminals = s.terminals?.filter(runs) ?? []
    const limit = Date.now() + IDLE_LIFE
    const isOver = () => (terminals.length > 0 ? !terminals.some(runs) : Date.now() > limit)
    s.expiry = setInterval(() => isOver() && inOrder(s.id, () => s.working || end(s)), 1000).unref()
  }

  /** @param {V2Session} s @param {ServiceEvent} event */
  const asked = (s, event) => {
    const { id, source, form } = event.data
    const call = s.calls?.get(source?.id)
    if (unattended.has(s.top)) return // `opencode run` answers them itself, at once.
    if (form && (form.metadata?.kind !== "question" || !answersForms)) return
    /** @param {Decision} decision */
    const reply = ({ allow, reason, answers }) => form
      ? answerForm(form, answers)
      : ctx.permission.reply({
          sessionID: s.id, requestID: id, decision: allow ? "once" : "reject", ...(reason && { message: reason }),
        })
    link.ask(s, form?.id ?? id, { hook: "event", event, call: call && stored(call) }, reply).catch(fault)
  }

  /** @param {V2Session} s @param {ServiceEvent} event */
  const replied = (s, event) => link.replied(s, event.data.requestID ?? event.data.id, { hook: "event", event })

  /** @type {Record<string, (s: V2Session, event: ServiceEvent) => unknown>} */
  const handlers = {
    "session.execution.succeeded": finished,
    "session.execution.failed": finished,
    "session.execution.interrupted": finished,
    "session.compaction.ended": async (s, { type }) => {
      if (live.has(s) || s.working) link.keep(s, await hook(s, { hook: "event", event: { type } }))
    },
    // This is the only sign of a call that never reached its tool.
    "session.tool.failed": (s, { data: { id, error } }) => {
      const call = s.calls?.get(id)
      return call && called(s, { ...call, status: "error", error })
    },
    "session.moved": (s, event) => { // The other folder's plugin takes over.
      if (event.data.location.directory === directory) return
      clearInterval(s.expiry)
      live.delete(s)
      link.release(s)
    },
    "session.deleted": end,
    "permission.asked": asked,
    "permission.replied": replied,
    "form.created": asked,
    "form.replied": replied,
    "form.cancelled": replied,
  }

  /** @param {AbortSignal} signal */
  const listen = async (signal) => {
    for await (const { type, data } of ctx.event.subscribe({ types: Object.keys(handlers), signal })) {
      const id = (data.form ?? data).sessionID
      if (!handlers[type] || !link.sessions.has(id)) continue
      if (type === "session.execution.interrupted") (await find(id)).stopping?.kill()
      void inOrder(id, (s) => handlers[type](s, { type, data })) // One session's wait holds up no other.
    }
  }

  /** The shell tool names a subagent's own session after this hook, but beckon knows only the top one.
   * @param {{env: Record<string, string | undefined>}} shell */
  const nameTopSession = ({ env }) => {
    let id = env.OPENCODE_SESSION_ID
    const variable = { enumerable: true, configurable: true, get: () => tops.get(id) ?? id, set: (to) => (id = to) }
    Object.defineProperty(env, "OPENCODE_SESSION_ID", variable)
  }

  atExit((limit) => {
    link.dropDialogs()
    for (const s of live) {
      const timeout = limit - Date.now()
      if (timeout > 0) spawnSync(BECKON, ["hook", "opencode"], { input: link.encode(s, { hook: "end" }), timeout })
    }
  })

  /** It is called each time that the folder is loaded. @param {Context} latest */
  return async (latest) => {
    ctx = latest
    await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
      if (unattended.has(sessionID)) (await find(sessionID)).stopping?.kill() // It would hold the prompt up.
      await inOrder(sessionID, (s) => prompted(s, prompt.text))
    })
    await ctx.session.hook("context", ({ sessionID }) => inOrder(sessionID, stepping))
    await ctx.session.hook("experimental.idle", (idle) => inOrder(idle.sessionID, (s) => stopping(s, idle.background)))
    await ctx.tool.hook("execute.before", calling)
    await ctx.tool.hook("execute.after", (call) => inOrder(call.sessionID, (s) => called(s, call)))
    await ctx.shell.hook("create.before", nameTopSession)
    const loaded = new AbortController()
    listen(loaded.signal).catch((cause) => loaded.signal.aborted || fault(cause))
    return () => loaded.abort()
  }
}

/** @param {Context} ctx */
const setup = (ctx) => {
  const folder = Symbol.for(`beckon in ${ctx.location.directory}`)
  globalThis[folder] ??= followFolder(ctx)
  return globalThis[folder](ctx)
}

export default { id: "beckon", server: Beckon, setup }
