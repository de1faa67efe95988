// A dialog is a permission or a form. The desk and the DM can both answer it, and the first answer stands.

/** A permission that is given within this time is taken to be given by OpenCode itself, as with --auto. */
const AUTOMATIC = 2_000

/**
 * @typedef {object} Dialog
 * @property {Session} session
 * @property {string} [turn]
 * @property {number} opened
 * @property {Process} [process] The hook that waits for the owner.
 * @property {Decision} [decided]
 * @property {boolean} [anotherDenied] OpenCode denies all of a session's permissions when one is denied.
 */

/** @param {Pick<ReturnType<typeof connect>, "fault" | "inOrder" | "hook">} link */
const mirrorDialogs = ({ fault, inOrder, hook }) => {
  /** @type {Map<string, Dialog>} */
  const dialogs = new Map()
  /** @type {Set<string>} The top sessions whose last dialog waited for a person. */
  const manual = new Set()

  /** Mirrors a dialog, unless OpenCode answers it itself, which no plugin is told beforehand.
   * @param {Session} s @param {string} id @param {Payload} payload @param {(d: Decision) => Promise<unknown>} reply */
  const ask = async (s, id, payload, reply) => {
    dialogs.set(id, { session: s, turn: s.turn, opened: Date.now() })
    if (!manual.has(s.top)) await sleep(AUTOMATIC)
    await inOrder(s.id, () => { // After any word of its end.
      if (!dialogs.has(id) || !s.working) return
      manual.add(s.top)
      askOwner(s, id, payload, reply).catch(fault)
    })
  }

  /** Waits beside a dialog, and gives it the owner's decision if that comes first. If OpenCode will not take that,
   * the owner is asked again.
   * @param {Session} s @param {string} id @param {Payload} payload @param {(d: Decision) => Promise<unknown>} reply */
  const askOwner = async (s, id, payload, reply) => {
    const dialog = dialogs.get(id)
    const { decision, among } = await hook(s, payload, (process) => (dialog.process = process))
    if (!decision || !dialogs.has(id)) return
    const isBeside = (/** @type {Dialog} */ other) => other !== dialog && other.session === s && other.turn === s.turn
    const alsoDenied = among ? [...dialogs.values()].filter(isBeside) : []
    if (alsoDenied.length > 0) decision.reason = `${among}\n${decision.reason}`
    for (const other of alsoDenied) other.anotherDenied = true
    dialog.decided = decision
    try {
      await reply(decision)
    } catch (cause) {
      dialog.decided = undefined
      for (const other of alsoDenied) other.anotherDenied = false
      await inOrder(s.id, () => { // The desk may have been first, or the turn be over.
        if (dialogs.has(id) && s.working) askOwner(s, id, { ...payload, failure: describe(cause) }, reply).catch(fault)
      })
    }
  }

  /** @param {Session} s @param {string} id @param {Payload} payload */
  const replied = async (s, id, payload) => {
    const dialog = dialogs.get(id)
    if (!dialogs.delete(id)) return
    if (!dialog.decided && Date.now() - dialog.opened < AUTOMATIC) manual.delete(s.top)
    if (!dialog.process) return
    await hook(s, { ...payload, decided: dialog.decided, another_denied: dialog.anotherDenied })
    dialog.process.kill() // If the desk was very quick, it has only now raised its card.
  }

  const dropDialogs = () => dialogs.forEach((dialog) => dialog.process?.kill())

  return { ask, replied, dropDialogs }
}
