// The dialogs that create and delete a definition.

import { adopt, call, fieldsOf, status } from "../api.js";
import { button, form, h, setOptions, toast } from "../dom.js";
import { address } from "../format.js";
import { problemsOf } from "../problems.js";
import { setDraft } from "./drafts.js";
import { fieldRow, rowsFor, showProblems } from "./form.js";

/** @import {Keys} from "../types.js" */

/** @typedef {{id: string, files: string[], patch: boolean}} Written */

/**
 * Says where an edit went, and shows the files as they now are.
 * @param {Written} written
 * @param {string | void} [next] The address to go to.
 */
export async function announce({ files, patch }, next) {
  const where = `${patch && files.length === 1 ? "Saved as a patch in" : "Saved to"} ${files.join(" and ")}`;
  toast(files.length > 0 ? where : "Nothing needed changing");
  adopt(await call("page.status"));
  if (next && next !== location.hash) location.hash = next;
  else dispatchEvent(new Event("hashchange"));
}

/**
 * @param {string} method
 * @param {Keys} params
 * @param {(written: Written) => string | void} [then] May give the address to go to.
 */
export async function edit(method, params, then) {
  const written = await call(method, params);
  await announce(written, then?.(written));
}

/**
 * Stays open, with the reasons, for as long as `act` is refused.
 * @param {string} title
 * @param {HTMLElement[]} content
 * @param {HTMLElement} confirm
 * @param {() => Promise<void>} act
 */
export function ask(title, content, confirm, act) {
  const general = h("div", { role: "alert" });
  const buttons = h(
    "div",
    { class: "row right" },
    button("Cancel", () => dialog.close()),
    confirm,
  );
  const body = form({ class: "stack" }, submit, h("h3", {}, title), content, general, buttons);
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, body);

  async function submit() {
    if (body.ariaBusy) return;
    body.ariaBusy = "true";
    try {
      await act();
      dialog.close();
    } catch (error) {
      showProblems(body, general, problemsOf(error))?.focus();
    }
    body.ariaBusy = null;
  }

  document.body.append(dialog);
  dialog.showModal();
}

/** The mod that the last new definition went to. */
let lastMod = "";

/**
 * @param {string} kind
 * @param {{id: string, name: string, mod: string}} [original] What to copy.
 */
export function askToCreate(kind, original) {
  const name = h("input", { value: original && `${original.name} copy`, autocomplete: "off" });
  const id = h("input", { class: "formula", placeholder: "made from the name", autocomplete: "off" });
  const label = (/** @type {string} */ mod) =>
    /^local\d*$/.test(mod) ? `${mod} (loose files in the mods directory)` : mod;
  const ownMods = status.writable.filter((mod) => label(mod) === mod);
  const mod = setOptions(
    h("select"),
    status.writable.map((mod) => [mod, label(mod)]),
    lastMod || (ownMods.find((mod) => mod === original?.mod) ?? ownMods.at(-1)),
  );
  const needed = Object.entries(fieldsOf(kind)).filter(
    ([key, field]) => field["x-required"] && key !== "Id" && !original,
  );
  const values = Object.fromEntries(needed.map(([key, field]) => [key, field["x-type"] === "boolean" ? false : null]));
  const neededRows = rowsFor(Object.fromEntries(needed), values, { path: [], behaviors: [], changed() {} });
  const plainRow = (/** @type {string} */ key, /** @type {HTMLElement} */ control) =>
    fieldRow(key, { "x-type": "string" }, control);
  const rows = [plainRow("Name", name), plainRow("Id", id), ...neededRows.values(), plainRow("Mod", mod)];
  ask(original ? `Copy ${original.name}` : `New ${kind}`, rows, h("button", { class: "primary" }, "Add"), () => {
    lastMod = mod.value;
    const params = { kind, name: name.value, id: id.value, mod: mod.value, copy_of: original?.id, values };
    return edit("page.create", params, (written) => address("editor", kind, written.id));
  });
  name.select();
}

/**
 * @param {{kind: string, id: string, version: string}} target
 * @param {{name: string, byPatch: boolean}} about
 */
export function askToDelete(target, { name, byPatch }) {
  const { kind, id } = target;
  const warning = byPatch
    ? `A patch hides the ${kind}. You can restore it from the foot of the list.`
    : `The ${kind} goes from the mods' files. There is no undo.`;
  ask(`Delete ${name}?`, [h("p", {}, warning)], h("button", { class: "danger" }, "Delete"), () =>
    edit("page.delete", target, () => {
      setDraft(kind, id, undefined);
      return address("editor", kind);
    }),
  );
}

/** @param {{kind: string, id: string, name: string}} definition */
export function askToUnpatch({ kind, id, name }) {
  const warning = h("p", {}, `Every change that your patch makes to ${name} goes. There is no undo.`);
  const confirm = h("button", { class: "danger" }, "Take it back");
  ask("Take back the patch?", [warning], confirm, () => edit("page.restore", { kind, id }));
}
