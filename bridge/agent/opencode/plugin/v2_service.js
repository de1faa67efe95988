// OpenCode 2 loads its plugins in a background service, once for each folder. Terminals come and go unseen.

/**
 * @typedef {import("@opencode/plugin").Plugin.Context} Context
 * @typedef {{type: string, data: EventData}} ServiceEvent
 * @typedef {{sessionID?: string, id?: string, requestID?: string, source?: {id: string}, form?: Form,
 *   error?: CallError, location?: {directory: string}}} EventData
 * @typedef {{id: string, sessionID: string, fields: {key: string, type: string}[]}} Form
 * @typedef {{type?: string, _tag?: string, message: string, error?: CallError}} CallError
 * @typedef {{tool: string, sessionID: string, id: string, input: unknown, status?: string,
 *   result?: {content?: string | object[], metadata?: object}, error?: CallError}} Call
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
  const service = await findOwnService()
  if (!service) throw new Error("OpenCode's service.json no longer names this service")
  const { url, password } = service
  const pairs = form.fields.map(({ key, type }, i) => [key, type === "multiselect" ? [answers[i]] : answers[i]])
  const response = await fetch(new URL(`/api/session/${form.sessionID}/form/${form.id}/reply`, url), {
    method: "POST",
    headers: {
      "content-type": "application/json",
      authorization: `Basic ${Buffer.from(`opencode:${password}`).toString("base64")}`,
    },
    body: JSON.stringify({ answer: Object.fromEntries(pairs) }),
    signal: AbortSignal.timeout(TIMEOUT),
  })
  if (!response.ok) throw new Error(`OpenCode answered with HTTP ${response.status}`)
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
