// Numbers, names and addresses as the page writes them.

/** Anything smaller is left over from arithmetic on fractions. */
const NOISE = 1e-9;

/**
 * A number that is not 0 never shows as 0: it gets the decimals that it needs.
 * @param {number} value
 */
export function number(value, decimals = 2) {
  const roundsToZero = Math.abs(value) > NOISE && Math.abs(value) < 0.5 * 10 ** -decimals;
  const digits = roundsToZero ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: decimals };
  return value.toLocaleString("en", { ...digits, signDisplay: "negative" });
}

/** @type {(value: number, decimals?: number) => string} */
export const signed = (value, decimals) => (value < 0 ? "−" : "+") + number(Math.abs(value), decimals);

/** @type {(share: number, decimals?: number) => string} */
export const percent = (share, decimals = 1) => `${number(share * 100, decimals)}%`;

/** @type {(howMany: number, noun: string) => string} */
export const count = (howMany, noun) => `${number(howMany)} ${howMany === 1 ? noun : plural(noun)}`;

/** @type {(noun: string) => string} */
export const plural = (noun) => noun.replace(/y$/, "ie").replace(/s$/, "se") + "s";

/**
 * `MaxRange` and `max_range` as `Max range`.
 * @param {string} key
 */
export function words(key) {
  const spaced = key.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  const lower = spaced.replace(/\b[A-Z][a-z]+/g, (word) => word.toLowerCase());
  const text = lower.replace(/\b(hp|ap)\b/g, (short) => short.toUpperCase()).replace(/ (in )?ms$/, " (ms)");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @type {(...route: string[]) => string} */
export const address = (...route) => `#/${route.map(encodeURIComponent).join("/")}`;

/** @type {(text: string) => string} */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * A test of whether some texts hold every word of a search. A word that starts with `#` looks at the id alone.
 * @param {string} search
 * @returns {(id: string, ...texts: string[]) => boolean}
 */
export function matcher(search) {
  const wanted = folded(search).split(/\s+/).filter(Boolean);
  return (id, ...texts) => {
    const all = wanted.length ? folded([id, ...texts].join("\n")) : "";
    return wanted.every((word) => (word.startsWith("#") ? folded(id).includes(word.slice(1)) : all.includes(word)));
  };
}

/** @type {(a: string, b: string) => number} */
export const alphabetically = new Intl.Collator(undefined, { numeric: true }).compare;

/** @type {(definitions: import("./types.js").Definition[]) => string[][]} */
export const asOptions = (definitions) => definitions.map(({ Id, Name }) => [Id, Name]);
