// The sessions of one folder in OpenCode 2's service.

/** A session with no known terminal ends once it has been idle for this long, in milliseconds. */
const IDLE_LIFE = 24 * 60 * 60 * 1000

/**
 * @typedef {object} V2State
 * @property {Map<string, Call | undefined>} [calls] Those that have begun. One script's calls share its id.
 * @property {Process} [stopping] The hook at its stop, which may wait for an answer.
 * @property {ReturnType<typeof setInterval>} [expiry]
 * @property {number[]} [terminals] The processes that its last prompt may have been typed in.
 * @typedef {Session & V2State} V2Session
 */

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
  /** @type {URL} The plugin's file. */
  let file
  /** @type {Promise<void> | undefined} */
  let takenUp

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
    if (!s.started) await start(s, origin)
  }

  /** @param {V2Session} s @param {object} [origin] */
  const start = async (s, origin) => {
    answersForms = Boolean(await findOwnService())
    link.keep(s, await hook(s, { hook: "start", ...origin }))
    s.started = true
    live.add(s)
  }

  /** @param {V2Session} s @param {string} prompt */
  const prompted = async (s, prompt) => {
    link.forgetHalt(s)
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
    rememberTerminals()
    // It is the prompt that starts the turn.
    await say(s, answer, (_, text) => ctx.session.synthetic({ sessionID: s.id, text, resume: false }))
  }

  /** A turn can begin with no prompt, as when background work ends. @param {V2Session} s */
  const stepping = async (s) => {
    link.haltIfDue(s)
    link.noteStep(s)
    if (s.working) return
    await beginTurn(s)
    if (s.id !== s.top) return
    link.keep(s, await hook(s, { hook: "notified" }))
    // It is too late for this step, and only mail is worth another. The rest waits for a call.
    if (s.mail === "offered") await say(s, {})
  }

  /** @param {Call} call */
  const calling = async (call) => {
    /** @type {V2Session} */
    const s = await find(call.sessionID)
    link.beginCall(s)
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
    const words = content.filter((part) => part.type === "text").map((part) => part.text).join("\n")
    const stop = { hook: "idle", background: background.length > 0, last_words: words }
    const answer = await hook(s, stop, (child) => (s.stopping = child)).catch(fault)
    s.working = Boolean(s.stopping?.killed) // The event of the interruption then ends the turn.
    s.stopping = undefined
    if (answer) await link.carryOn(s, answer, stop)
  }

  /** @param {V2Session} s */
  const end = async (s) => {
    clearInterval(s.expiry)
    if (live.delete(s)) rememberTerminals()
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
    link.forgetHalt(s)
    if (s.working && event.type !== "session.execution.succeeded") {
      s.working = false
      await hook(s, { hook: "event", event })
    }
    if (s.working) return // The next turn has begun.
    s.calls = undefined
    if (s.id !== s.top) return
    await showNotices(s).catch(fault)
    return unattended.has(s.id) ? end(s) : endWithTerminal(s)
  }

  /** @param {V2Session} s */
  const endWithTerminal = (s) => {
    clearInterval(s.expiry)
    // Whoever closes their terminal in mid-turn has left the session to the service, and may reply from afar.
    const terminals = s.terminals?.filter(runs) ?? []
    const limit = Date.now() + IDLE_LIFE
    const isLeft = () => (terminals.length > 0 ? !terminals.some(runs) : Date.now() > limit)
    const isOver = () => isLeft() || !existsSync(file)
    s.expiry = setInterval(() => isOver() && inOrder(s.id, () => s.working || end(s)), 1000).unref()
  }

  const terminalsKey = `terminals in ${directory}`

  const rememberTerminals = () => {
    const known = [...live].filter((s) => s.terminals).map(({ id, terminals }) => ({ id, terminals }))
    ctx.storage.set(terminalsKey, known).catch(fault)
  }

  /** Takes up the sessions whose terminals have outlived the last service, so that a reply still wakes them. */
  const takeUp = async () => {
    /** @type {{id: string, terminals: number[]}[]} */
    const known = (await ctx.storage.get(terminalsKey)) ?? []
    for (const { id, terminals } of known.filter(({ terminals }) => terminals.some(runs))) {
      await inOrder(id, async (/** @type {V2Session} */ s) => {
        const open = (await hook(s, { hook: "terminals" })).terminals ?? [] // A process's number may be reused.
        s.terminals ??= terminals.filter((pid) => open.includes(pid))
        if (s.working || s.terminals.length === 0) return
        if (!s.started) {
          await start(s)
          s.kept = [] // It has been introduced, and mail comes by a wake-up.
          s.mail &&= "unsent"
        }
        endWithTerminal(s)
        await link.rung(s)
      })
    }
  }

  /** @param {V2Session} s @param {ServiceEvent} event */
  const asked = (s, event) => {
    const { id, source, form } = event.data
    const call = s.calls?.get(source?.id)
    if (unattended.has(s.top)) return // `opencode run` answers them itself, at once.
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
    "session.tool.success": (s, { data: { id } }) => link.noteStored(s, id),
    "session.tool.failed": (s, { data: { id, error } }) => {
      link.noteStored(s, id)
      const call = s.calls?.get(id) // This is the only sign of one that never reached its tool.
      return call && called(s, { ...call, status: "error", error })
    },
    "session.moved": (s, event) => { // The other folder's plugin takes over.
      if (event.data.location.directory === directory) return
      clearInterval(s.expiry)
      if (live.delete(s)) rememberTerminals()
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
    for (const s of live) {
      const timeout = limit - Date.now()
      if (timeout > 0) spawnSync(BECKON, ["hook", "opencode"], { input: link.encode(s, { hook: "end" }), timeout })
    }
    link.dropDialogs() // Any sooner, and their cards would blame the desk.
  })

  /** Sessions outlast an unloading, but not an uninstall, after which no hook would follow their turns. */
  const endIfUninstalled = async () => {
    if (existsSync(file)) return
    await Promise.all([...live].map((s) => inOrder(s.id, end)))
    link.dropDialogs()
  }

  /** It is called each time that the folder is loaded. @param {Context} latest @param {URL} from */
  return async (latest, from) => {
    ctx = latest
    file = from
    await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
      if (unattended.has(sessionID)) (await find(sessionID)).stopping?.kill() // It would hold the prompt up.
      await inOrder(sessionID, (s) => prompted(s, prompt.text))
    })
    await ctx.session.hook("context", async ({ sessionID }) => {
      await inOrder(sessionID, stepping)
      if ((await find(sessionID)).halt) await sleep(1000) // So that the halt lands before the model is called.
    })
    await ctx.session.hook("experimental.idle", (idle) => inOrder(idle.sessionID, (s) => stopping(s, idle.background)))
    await ctx.tool.hook("execute.before", calling)
    await ctx.tool.hook("execute.after", (call) => link.finishCall(call.sessionID, call.id, (s) => called(s, call)))
    await ctx.shell.hook("create.before", nameTopSession)
    const loaded = new AbortController()
    listen(loaded.signal).catch((cause) => loaded.signal.aborted || fault(cause))
    takenUp ??= takeUp().catch(fault)
    return () => {
      loaded.abort()
      void endIfUninstalled()
    }
  }
}

/** @param {Context} ctx */
const setup = (ctx) => {
  const folder = Symbol.for(`beckon in ${ctx.location.directory}`)
  globalThis[folder] ??= followFolder(ctx)
  return globalThis[folder](ctx, new URL(import.meta.url))
}

export default { id: "beckon", server: Beckon, setup }
