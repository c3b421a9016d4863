// What every page of the site runs.

import "./dialogs.js";
import "./forms.js";
import { takeNote } from "./prefs.js";

if (takeNote("signed-out")) document.getElementById("signed-out")?.removeAttribute("hidden");
