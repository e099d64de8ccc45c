// Calls to the server, and what is kept of their results until the files change.

/** @import {Behavior, Definition, Fields, Keys, Problem, Status} from "./types.js" */

/** A call that the server refused, or did not answer. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {Keys} [data]
   */
  constructor(message, data = {}) {
    super(message);
    /** @type {string | undefined} */
    this.reason = data.reason;
    /** @type {Problem[]} */
    this.problems = data.problems ?? [data.diagnostic ?? { severity: "error", message }];
  }
}

/**
 * @param {string} method
 * @param {Keys} [params] A seed, which may not fit a number, is given as a bigint.
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(method, { seed, ...params } = {}, signal) {
  const written = JSON.stringify(seed === undefined ? params : { seed: 0, ...params });
  const exact = seed === undefined ? written : written.replace("0", String(seed));
  const body = `{"jsonrpc":"2.0","id":1,"method":${JSON.stringify(method)},"params":${exact}}`;
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("rpc", { method: "POST", headers, body, signal }).catch(() => {
    throw new Refusal("the server does not answer; is `skillforge serve` still running?");
  });
  const text = await response.text();
  if (!response.ok) throw new Refusal(text.trim());
  const reply = JSON.parse(text.replace(/"seed":(\d{16,})(?=[,}])/g, '"seed":"$1"'));
  if (reply.error) throw new Refusal(reply.error.message, reply.error.data);
  return reply.result;
}

/** @type {Status} */
export let status;
/** @type {Map<string, Promise<any>>} */
const kept = new Map();

/**
 * Takes the server's word on the state of the files, and says whether they changed.
 * @param {Status} next
 */
export function adopt(next) {
  const changed = next.revision !== status?.revision;
  if (changed) kept.clear();
  status = next;
  return changed;
}

/**
 * Like `call`, for a result that changes only with the files.
 * @param {string} method
 * @param {Keys} [params]
 */
export function read(method, params = {}) {
  const key = JSON.stringify([method, params]);
  const result = kept.get(key) ?? call(method, params);
  kept.set(key, result);
  result.catch(() => kept.delete(key));
  return result;
}

/** @type {(kind: string) => Promise<Definition[]>} */
export const list = (kind) => read("list", { kind });

/** @type {() => Promise<Behavior[]>} */
export const behaviors = () => read("page.behaviors");

/** @type {Keys} */
const definitions = (await call("page.schema")).$defs;

/** @type {(kindOrRecord: string) => Fields} */
export const fieldsOf = (name) => definitions[name]?.properties ?? {};

/** The kinds that the engine knows. */
export const kinds = Object.keys(definitions).filter((name) => `${name}_file` in definitions);

/** A session on the server that one part of the page plays in. */
export class Session {
  /** @type {string | undefined} */
  name;

  /** @param {bigint | undefined} seed */
  async restart(seed) {
    if (this.name) await call("close_session", { session: this.name }).catch(() => {});
    this.name = (await call("new_session", { seed })).session;
  }

  /**
   * @param {string} method
   * @param {Keys} [params]
   * @returns {Promise<{value: any, events: Keys[]}>}
   */
  call(method, params = {}) {
    return call(method, { session: this.name, ...params });
  }
}

/** Gives a function that passes on a promise's result only if no later one has been handed to it. */
export function latestOnly() {
  let latest = 0;
  /** @type {<T>(work: Promise<T>) => Promise<T>} */
  return (work) => {
    const turn = ++latest;
    return new Promise((resolve, reject) => {
      work.then(
        (value) => turn === latest && resolve(value),
        (error) => turn === latest && reject(error),
      );
    });
  };
}
