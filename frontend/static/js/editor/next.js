/** Going on to the next target of the work list. */
import { call } from "../api.js";
import { tellAt } from "./notice.js";

/**
 * @param {"annotate" | "review"} list
 * @param {number} study
 * @param {string} done what to say about the target just finished
 */
export async function openNext(list, study, done) {
  const { count, results } = await call("GET", `/api/work/${list}/?study=${study}`);
  if (!count) return tellAt(location.pathname, `${done} Nothing else to ${list} in this study.`);
  const url = `/targets/${results[0].id}/${list === "review" ? "review/" : ""}`;
  tellAt(url, `${done} This is the next scan; ${count} left to ${list}.`);
}
