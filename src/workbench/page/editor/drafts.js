// The edits that have not been saved. They outlive their forms, and a reload of the page.

import { recall, remember } from "../storage.js";

/** @import {Keys} from "../types.js" */
/**
 * @typedef {object} Draft
 * @property {Keys} base The values that were edited.
 * @property {Keys} values
 */

const KEY = "unsaved edits";

/** @type {Record<string, Draft>} */
const drafts = recall(KEY, {});

/** @type {(kind: string, id: string) => Draft | undefined} */
export const draftOf = (kind, id) => drafts[`${kind}/${id}`];

/** @type {(kind: string) => string[]} */
export const draftedIds = (kind) =>
  Object.keys(drafts).flatMap((key) => (key.startsWith(`${kind}/`) ? key.slice(kind.length + 1) : []));

/**
 * @param {string} kind
 * @param {string} id
 * @param {Draft | undefined} draft
 */
export function setDraft(kind, id, draft) {
  if (draft) drafts[`${kind}/${id}`] = draft;
  else delete drafts[`${kind}/${id}`];
  remember(KEY, drafts);
}

// Closing the tab does lose them.
addEventListener("beforeunload", (event) => {
  if (Object.keys(drafts).length > 0) event.preventDefault();
});
