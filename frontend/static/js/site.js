/** What every page does. */
import { sendFormsToApi } from "./forms.js";
import { pollWhileBusy } from "./live.js";

sendFormsToApi();
pollWhileBusy();
