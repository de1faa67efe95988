// OpenCode 1 loads its plugins in the process that the user started.

/**
 * @typedef {{type: string, properties: Properties}} BusEvent
 * @typedef {{sessionID?: string, id?: string, requestID?: string, part?: Part,
 *   error?: {name: string}, status?: {type: string}}} Properties
 * @typedef {{id?: string, sessionID?: string, messageID?: string, type: string, text?: string, synthetic?: boolean,
 *   callID?: string, state?: {status: string, metadata?: {interrupted?: boolean}}, time?: {end?: number}}} Part
 * @typedef {{agent?: string, model?: object, variant?: string, system?: string,
 *   tools?: object, format?: object}} Setting
 *   What the user chose for the session.
 *
 * @typedef {object} V1State
 * @property {boolean} [busy] OpenCode has begun the turn. It can report one end twice.
 * @property {string} [lastWords]
 * @property {BusEvent} [error] What is ending this turn.
 * @property {Setting} [setting]
 * @typedef {Session & V1State} V1Session
 */

/** The client returns the server's errors, and throws only its own. @param {Promise<{error?: unknown}>} request */
const succeed = async (request) => {
  const { error } = await request
  if (error) throw error
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Beckon = async ({ client, directory }) => {
  const loaded = Symbol.for(`beckon in ${directory}`) // It may be installed both for the user and in the project.
  if (globalThis[loaded]) return {}
  globalThis[loaded] = true

  const unattended = process.argv.includes("run")
  /** @type {Set<string>} The prompts that this plugin has sent, and that are yet to come back through its hook. */
  const sent = new Set()

  const link = connect({
    facts: () => ({ directory, unattended }),
    parentOf: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    tell: (message) => {
      if (unattended) console.error(message)
      else client.tui.showToast({ body: { message, variant: "info", duration: 10_000 } }).catch(() => {})
    },
    halt: (s) => client.session.abort({ path: { id: s.top } }),
    // Without its setting, the message would move the session to the default agent and model, and out of plan mode.
    send: async (/** @type {V1Session} */ s, text) => {
      const body = { ...s.setting, noReply: s.working, parts: [{ type: "text", text }] }
      const request = { path: { id: s.id }, body }
      sent.add(text)
      try {
        await succeed(s.working ? client.session.prompt(request) : client.session.promptAsync(request))
      } catch (cause) {
        sent.delete(text)
        throw cause
      }
    },
  })
  const { fault, find, inOrder, hook, say } = link

  /**
   * @param {V1Session} s @param {string | undefined} variant
   * @param {{message: Setting & {id: string}, parts: Part[]}} prompt
   */
  const prompted = async (s, variant, { message, parts }) => {
    const { id, agent, model, system, tools, format } = message
    s.setting = { agent, model, variant, system, tools, format }
    if (!s.working) s.turn = id
    s.working = true
    link.forgetHalt(s)
    if (s.id !== s.top) return
    if (!s.started) link.keep(s, await hook(s, { hook: "start" }))
    s.started = true
    const texts = parts.filter((part) => part.type === "text" || part.type === "subtask")
    await say(s, await hook(s, { hook: "chat.message", output: { parts: texts } }), async (_, text) => {
      if (parts.length === 0) throw new Error("the prompt has no part to follow")
      parts.push({ id: parts.at(-1).id + "b", sessionID: s.id, messageID: id, type: "text", text, synthetic: true })
    })
  }

  /** @param {V1Session} s */
  const stepping = (s) => {
    s.busy = true
    link.noteStep(s)
  }

  /** A prompt that is not awaited can be refused in this way alone. @param {V1Session} s @param {BusEvent} event */
  const failed = async (s, event) => {
    if (s.ifNoTurn) await link.giveUpTurn(s, describe(event.properties.error))
    s.error = s.working ? event : undefined
  }

  /** @param {V1Session} s @param {BusEvent} event */
  const idle = async (s, event) => {
    const ends = s.busy && s.working
    s.busy = false
    link.forgetHalt(s)
    if (!ends) return
    s.working = false
    const stop = { hook: "event", event: s.error ?? event, last_words: s.lastWords }
    s.error = s.lastWords = undefined
    await link.carryOn(s, await hook(s, stop), stop)
  }

  /** @param {V1Session} s @param {BusEvent} event */
  const asked = (s, event) => {
    const { id } = event.properties
    // The plugin's client has no method for a question, or for a denial with its reason.
    /** @param {Decision} decision */
    const reply = (decision) => client._client.post(event.type === "question.asked"
      ? { url: `/question/${id}/reply`, body: { answers: decision.answers.map((answer) => [answer]) } }
      : {
          url: `/permission/${id}/reply`,
          body: { reply: decision.allow ? "once" : "reject", message: decision.reason },
        })
    return link.ask(s, id, { hook: "event", event }, (decision) => succeed(reply(decision)))
  }

  /** @param {V1Session} s @param {BusEvent} event */
  const replied = (s, event) => link.replied(s, event.properties.requestID, { hook: "event", event })

  /** @param {V1Session} s @param {BusEvent} event */
  const partChanged = async (s, event) => {
    const { part } = event.properties
    if (part.type === "text") return void (s.lastWords = part.text)
    link.noteStored(s, part.callID)
    if (part.state.status === "completed") return
    if (!s.working || s.error || part.state.metadata?.interrupted) return
    await say(s, await hook(s, { hook: "event", event }))
  }

  /** @param {BusEvent} event @returns {((s: V1Session, event: BusEvent) => unknown) | undefined} */
  const handlerOf = ({ type, properties: { part, error, status } }) => {
    switch (type) {
      case "session.status":
        return status.type === "busy" ? stepping : undefined
      case "session.idle":
        return idle
      case "session.error": // After an overflow, the turn goes on with a summary.
        return error?.name === "ContextOverflowError" ? undefined : failed
      case "session.compacted":
        return async (s, event) => link.keep(s, await hook(s, { hook: "event", event }))
      case "session.deleted":
        return end
      case "message.part.updated":
        if (part.type === "text") return part.time?.end ? partChanged : undefined
        return ["completed", "error"].includes(part.state?.status) ? partChanged : undefined
      case "permission.asked":
      case "question.asked": // `opencode run` refuses them itself, at once.
        return unattended ? undefined : (s, event) => void asked(s, event).catch(fault)
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return replied
    }
  }

  /** @param {V1Session} s */
  const end = async (s) => {
    await link.end(s)
    link.sessions.delete(s.id)
  }

  return {
    "chat.message": async (input, output) => {
      if (!sent.delete(output.parts[0]?.text)) await inOrder(input.sessionID, (s) => prompted(s, input.variant, output))
    },

    "tool.execute.before": async (input, { args }) => {
      const s = await find(input.sessionID)
      link.beginCall(s)
      if (input.tool === "bash") await link.guard(s, { hook: "tool.execute.before", input, output: { args } })
    },

    "tool.execute.after": (input, result) => link.finishCall(input.sessionID, input.callID, async (s) => {
      if (!result || !s.working || s.error?.properties.error?.name === "MessageAbortedError") return
      s.error = undefined // The turn has outlived it.
      const { output, metadata, content } = result
      const answer = await hook(s, { hook: "tool.execute.after", input, output: { output, metadata, content } })
      await say(s, answer)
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
      await Promise.all([...link.sessions.keys()].map((id) => inOrder(id, end)))
      link.dropDialogs() // Any sooner, and their cards would blame the desk.
    },
  }
}
