// A simulation as long work.

import { call } from "../api.js";
import { count, number, percent } from "../format.js";
import { longJob } from "../job.js";

/** @import {Looks, Methods} from "../job.js" */

/** @type {Methods} */
const SIMULATIONS = {
  start: (simulation, { matchup, battles }, lease_ms) =>
    call("start_simulation", { ...matchup, simulation, battles, lease_ms }),
  poll: (simulation, timeout_ms) => call("poll_simulation", { simulation, timeout_ms }),
  stop: (simulation) => call("stop_simulation", { simulation }),
  lost: "no_simulation",
};

/** @type {Looks["progress"]} */
function progress({ estimate }, request) {
  const { battles = 0, win, interval } = estimate ?? {};
  const rate = estimate && ` · wins ${percent(win)} so far (${percent(interval.low)} to ${percent(interval.high)})`;
  return {
    share: battles / request.battles,
    text: [`${number(battles)} of ${count(request.battles, "battle")}`, rate],
  };
}

/**
 * Its request is `{matchup, battles}`.
 * @param {string} key
 * @param {Looks["report"]} report
 */
export const simulator = (key, report) => longJob(key, SIMULATIONS, { progress, report });
