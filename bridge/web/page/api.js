const timeout = 8000;
const retryAfter = 2000;
/** Where signing in left the second secret, without which the cookie opens no route. */
const proofKey = "proof";

export class Failure extends Error {
  /**
   * @param {number} status 0 if there was no reply
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @template T
 * @param {string} path
 * @param {RequestInit & {headers?: Record<string, string>}} [init]
 * @returns {Promise<{value: T, tag: string}>} the value is undefined if the reply had no body
 */
async function request(path, init) {
  try {
    const reply = await fetch(`/api/${path}`, {
      ...init,
      headers: {
        ...init?.headers,
        // The proof is read each time, since a sign-in in another tab replaces it.
        "Beckon-Proof": localStorage.getItem(proofKey) ?? "",
        "Beckon-Zone": Intl.DateTimeFormat().resolvedOptions().timeZone,
      },
      // With no referrer at all, some browsers send the Origin as null.
      referrerPolicy: "same-origin",
      signal: AbortSignal.timeout(timeout),
    });
    const value = reply.status === 204 || reply.status === 304 ? undefined : await reply.json();
    if (reply.status >= 400) throw new Failure(reply.status, value.error);
    return { value, tag: reply.headers.get("ETag") ?? "" };
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(0, "beckon serve did not reply");
  }
}

/**
 * @template T
 * @param {string} path
 * @returns {Promise<T>}
 */
export const get = async (path) => (await request(path)).value;

/**
 * @template T
 * @param {string} path
 * @param {Record<string, string | boolean>} [body]
 * @param {string} [key] a request that repeats it changes nothing
 * @returns {Promise<T>}
 */
export async function post(path, body = {}, key = "") {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).value;
}

export async function signOut() {
  await post("sign-out");
  localStorage.removeItem(proofKey);
}

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Asks for a route again and again, until the signal is aborted.
 * @template T
 * @param {() => string} path
 * @param {object} watcher
 * @param {number} watcher.every
 * @param {AbortSignal} [watcher.signal]
 * @param {(value: T) => void} watcher.changed
 * @param {(error?: unknown) => void} watcher.settled follows each try, with the reason if it failed
 * @returns {() => void} asks now
 */
export function watch(path, { every, signal, changed, settled }) {
  let known = { route: "", tag: "" };
  let timer = 0;
  let latest = 0;

  async function ask() {
    clearTimeout(timer);
    if (signal?.aborted) return;
    const mine = ++latest;
    const began = performance.now();
    const overtaken = () => mine !== latest || signal?.aborted;
    let rest = document.hidden ? 5 * every : every;
    try {
      const route = path();
      /** @type {Record<string, string>} */
      const headers = known.route === route ? { "If-None-Match": known.tag } : {};
      const { value, tag } = await request(route, { headers });
      if (overtaken()) return;
      if (value !== undefined) changed(value);
      known = { route, tag };
      settled();
      // Hooks wait for the same store, so a reply that was slow to make is asked for less often.
      rest = Math.max(rest, Math.min(10 * (performance.now() - began), timeout));
    } catch (error) {
      if (overtaken()) return;
      known = { route: "", tag: "" }; // What was shown may have been taken down.
      rest = Math.min(rest, retryAfter);
      settled(error);
    }
    timer = setTimeout(ask, rest);
  }

  document.addEventListener("visibilitychange", () => document.hidden || ask(), { signal });
  addEventListener("storage", ask, { signal }); // Another tab has signed in or out.
  ask();
  return ask;
}
