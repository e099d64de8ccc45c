// The shapes of what the server sends, and of the page's own parts.

/** @typedef {Record<string, any>} Keys A JSON object whose keys the schema or an event's type decides. */
/** @typedef {(string | number)[]} Path The keys and list positions that lead to a field. */
/**
 * @typedef {object} Problem
 * @property {string} severity
 * @property {string} message
 * @property {string | null} [hint]
 * @property {string | null} [file]
 * @property {number | null} [line]
 * @property {string | null} [mod]
 * @property {string} [code]
 * @property {string[]} [notes]
 * @property {Problem[]} [repeats]
 * @property {Path} [field]
 */
/**
 * @typedef {{id: string, name: string, enabled: boolean, path: string, depends: string[], version: string | null,
 *   author: string | null, description: string | null, why_off: {message: string} | null}} Mod
 */
/**
 * @typedef {object} Status
 * @property {string} revision Changes with anything that the page shows.
 * @property {string} content Changes with anything that a battle depends on.
 * @property {string} rules The ruleset that applies unless another is named.
 * @property {boolean} read_only
 * @property {string} language
 * @property {string[]} languages
 * @property {Mod[]} mods
 * @property {string[]} writable The mods that a new definition can go to.
 * @property {Problem[]} diagnostics Of the files on disk, whether or not they are the ones in use.
 * @property {Problem[]} blocking The errors that keep the files on disk from loading.
 * @property {string[]} pictures
 * @property {{file: string, skills: string[], problem?: Problem} | null} save
 */
/** @typedef {{key: string, name: string, value: number, percent: boolean}} Effect */
/** @typedef {{id: string, name: string, description: string, picture: string | null, rarity: string}} Face */
/** @typedef {Face & {type: string, mod: string, effects: Effect[], action: Face | null}} Card */
/** @typedef {Keys & {Id: string, Name: string, Description: string}} Definition */
/**
 * @typedef {{description?: string, default?: any, items?: Field, additionalProperties?: Field,
 *   propertyNames?: Field, "x-type": string, "x-required"?: boolean, "x-section"?: string, "x-needs"?: string, "x-format"?: string, "x-reference"?: string,
 *   "x-choices"?: string[], "x-record"?: string, "x-aliases"?: string[]}} Field
 */
/** @typedef {Record<string, Field>} Fields */
/**
 * @typedef {{name: string, mod: string, file: string, hooks: string[], affect: boolean, settings: Fields,
 *   users: [string, string][], source: string}} Behavior
 */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{unit: string, unit_name: string, side?: string, slot?: number}} UnitRef */
/**
 * @typedef {UnitRef & {standing: boolean, health: Pool, mana: Pool, energy: Pool, barrier: number,
 *   position: Point | null, sneaking: boolean, decoy: boolean, charged: string | null,
 *   buffs: {buff: string, name: string, stacks: number, timer: Keys | null}[], cooldowns: Keys[], shown: Shown[],
 *   resources: (Pool & {name: string})[], down: boolean, benched: boolean, stunned: boolean, rooted: boolean}} Unit
 * @typedef {{name: string, text: string}} Shown What a script shows of a unit or of the fight.
 * @typedef {{current: number, max: number}} Pool
 */
/**
 * @typedef {{ability: string, name: string, refusal: string | null, targets: UnitRef[], target_count: number,
 *   aimed: boolean, chargeable: boolean, range: number | null, costs: {name: string, amount: number}[],
 *   damage: number, healing: number, ends_turn: boolean, shape: string | null,
 *   radius: number, spread: number | null, description: string, hits_allies: boolean, charged: boolean,
 *   charged_damage: number | null, number: number, rank: number, uses: Pool | null}} Offer
 */
/**
 * @typedef {UnitRef & {threat: Keys | null, prompt: string | null, pass: boolean, sneak: boolean, options: Offer[],
 *   movement: number, squares: Point[]}} Decision
 * @typedef {{square: number, columns: number | null, rows: number | null, walls: Point[]}} Grid
 * @typedef {{round: number, units: Unit[], areas: Keys[], effects: Keys[], shown: Shown[], grid: Grid | null,
 *   decision: Decision | null}} Fight
 */
/**
 * @typedef {{kind: string, id: string, name: string, value: number, text: string, is_whole: boolean,
 *   formula: string | null}} Knob A number of a definition. With a `formula`, it is what is added to that.
 */
/** @typedef {{character: string, skills: string[], abilities: string[], stats?: Record<string, number>}} Fighter */
/**
 * @typedef {{attacker: Fighter[], defender: Fighter[], mode: string, holder: number, own_teams: boolean,
 *   practice: boolean, seed: number | null, idle: boolean}} Staged A fight in which something that is lent can act.
 */
/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(route: string[]) => Promise<void>} show Called on arrival, and whenever the files change.
 */
export {};
