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

/** @type {(method: string, params: Keys) => string} */
const encode = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });

/** @type {(key: string, value: any) => any} A seed that does not fit a number is kept as its digits. */
const withWholeSeed = (_, value) => (value?.seed_text ? { ...value, seed: value.seed_text } : value);

/**
 * @param {string} body
 * @param {AbortSignal} [signal]
 */
async function post(body, signal) {
  const headers = { "Content-Type": "application/json" };
  const unanswered = () => {
    throw new Refusal("the server does not answer; is `skillforge serve` still running?", { reason: "unanswered" });
  };
  const response = await fetch("rpc", { method: "POST", headers, body, signal }).catch(unanswered);
  const text = await response.text().catch(unanswered);
  if (!response.ok) throw new Refusal(text.trim(), { reason: response.status === 503 ? "unanswered" : "refused" });
  return JSON.parse(text, text.includes("seed_text") ? withWholeSeed : undefined);
}

/** @param {Keys} reply */
function resultOf({ result, error }) {
  if (error) throw new Refusal(error.message, error.data);
  return result;
}

/**
 * @param {string} method
 * @param {Keys} [params]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(method, params = {}, signal) {
  return resultOf(await post(encode(method, params), signal));
}

/**
 * Makes calls in one request. The server makes them all, in order, and the first refusal is thrown.
 * @param {[string, Keys][]} calls
 * @returns {Promise<any[]>}
 */
export async function callAll(calls) {
  const replies = await post(`[${calls.map(([method, params]) => encode(method, params)).join()}]`);
  return replies.map(resultOf);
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
  result.catch(() => {
    if (kept.get(key) === result) kept.delete(key);
  });
  return result;
}

/** @type {(kind: string) => Promise<Definition[]>} */
export const list = (kind) => read("list", { kind });

/** @type {() => Promise<Behavior[]>} */
export const behaviors = () => read("page.behaviors");

/** @type {Keys} */
let definitions = {};

/** @type {string[]} The kinds that have a form: the engine's, then those that mods declare. */
export let kinds = [];

/** Takes the kinds and keys as the mods now declare them. */
export async function readSchema() {
  definitions = (await read("page.schema")).$defs;
  kinds = Object.keys(definitions).filter((name) => `${name}_file` in definitions);
}
await readSchema();

/** @type {(kindOrRecord: string) => Fields} */
export const fieldsOf = (name) => definitions[name]?.properties ?? {};

/** Gives a function that passes on a promise's result only if no later one has been handed to it. */
export function latestOnly() {
  let latest = 0;
  /** @type {<T>(work: Promise<T>) => Promise<T>} */
  return (work) => {
    const turn = ++latest;
    return new Promise((resolve, reject) => {
      work.then(
        (value) => {
          if (turn === latest) resolve(value);
        },
        (error) => {
          if (turn === latest) reject(error);
        },
      );
    });
  };
}
