// Reports what was read and what was really on screen, and lets a story's buttons work without a reload.

/** A story counts as shown once half of it has been in view for this long. */
const SHOWN_MILLISECONDS = 1000;
const BATCH_MILLISECONDS = 250;
const ATTEMPTS = 6;
/** The reports that the server has not acknowledged. A click leaves the page, so the next page sends them again. */
const PENDING = "newsvane pending";
const MOST_PENDING = 50;

/**
 * What names a story in an event, with a new id by which the server knows a retry.
 * @param {HTMLFormElement} form
 */
function fieldsOf(form) {
  const data = new FormData(form);
  const names = ["csrf", "article", "list", "placement", "position"];
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  return new URLSearchParams([...names.map((name) => [name, String(data.get(name))]), ["id", id]]);
}

/**
 * Posts a form, and again while the server is busy or away. There is no response if that goes on for too long.
 * @param {string} path
 * @param {string} fields
 */
async function post(path, fields, onDelay = () => {}) {
  for (let attempt = 1; ; attempt++) {
    const body = new URLSearchParams(fields);
    const response = await fetch(path, { method: "POST", body, keepalive: true }).catch(() => undefined);
    if (response && response.status !== 429 && response.status !== 503) return response;
    if (attempt === ATTEMPTS) return undefined;
    onDelay();
    const seconds = Math.max(Number(response?.headers.get("retry-after")) || 0, 2 ** (attempt - 2));
    await new Promise((resume) => setTimeout(resume, 1000 * seconds * (1 + Math.random() / 2)));
  }
}

/** @typedef {[path: string, fields: string]} Report */

/**
 * Changes the pending reports, and gives them as they were. A browser may refuse storage, and then has none.
 * @param {(reports: Report[]) => Report[]} change
 * @returns {Report[]}
 */
function changePending(change) {
  try {
    const reports = JSON.parse(sessionStorage.getItem(PENDING) ?? "[]");
    sessionStorage.setItem(PENDING, JSON.stringify(change(reports).slice(-MOST_PENDING)));
    return reports;
  } catch {
    return [];
  }
}

/** @param {Report} report */
async function deliver([path, fields]) {
  changePending((reports) => [...reports, [path, fields]]);
  if (await post(path, fields)) changePending((reports) => reports.filter(([, other]) => other !== fields));
}

/**
 * Shows the line that follows an action, and no other.
 * @param {HTMLFormElement} form
 * @param {string} action
 */
function tell(form, action) {
  for (const line of form.querySelectorAll("p")) line.hidden = line.dataset.after !== action;
}

/**
 * @param {HTMLFormElement} form
 * @param {string} action
 */
const reaction = (form, action) => `${fieldsOf(form)}&action=${action}`;

/**
 * @param {HTMLFormElement} form
 * @param {string} action
 */
async function press(form, action) {
  const response = await post("/react", reaction(form, action), () => tell(form, "failure"));
  tell(form, response?.ok ? action : "failure");
  if (!response?.ok) return;
  const name = action.replace(/^un/, "");
  const isOn = name === action;
  const toggle = form.querySelector(`[aria-pressed][value="${name}"], [aria-pressed][value="un${name}"]`);
  if (!(toggle instanceof HTMLButtonElement)) return;
  toggle.value = isOn ? `un${name}` : name;
  toggle.ariaPressed = String(isOn);
  const undo = form.querySelector(`.undo button[value="un${name}"]`);
  if (undo instanceof HTMLElement) (isOn ? undo : toggle).focus();
}

/** Presses go in order, or the retry of one could undo the next. */
let presses = Promise.resolve();

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement && submitter instanceof HTMLButtonElement)) return;
  if (!form.matches(".actions") || submitter.matches(".take-back")) return;
  event.preventDefault();
  const action = submitter.value;
  presses = presses.then(() => press(form, action));
});

/** @type {Map<string | null, URLSearchParams>} The stories that are yet to be reported, by list. */
const unsent = new Map();
/** @type {Map<Element, number>} The stories in view that have not been counted, with their timers. */
const timers = new Map();

function send() {
  for (const batch of unsent.values()) deliver(["/shown", String(batch)]);
  unsent.clear();
}

/** @param {Element} story */
function count(story) {
  const form = story.querySelector("form");
  if (!form || !unseen.has(story)) return;
  forget(story);
  unseen.delete(story);
  watcher.unobserve(story);
  const fields = fieldsOf(form);
  const batch = unsent.get(fields.get("list"));
  if (batch) for (const name of ["article", "position"]) batch.append(name, fields.get(name) ?? "");
  else unsent.set(fields.get("list"), fields);
  setTimeout(send, BATCH_MILLISECONDS);
}

/** @param {Element} story */
function forget(story) {
  clearTimeout(timers.get(story));
  timers.delete(story);
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, intersectionRatio } of entries) {
      forget(target);
      if (intersectionRatio >= 0.5) timers.set(target, setTimeout(count, SHOWN_MILLISECONDS, target));
    }
  },
  { threshold: 0.5 },
);

const unseen = new Set(document.querySelectorAll('.story:has([name="list"]:not([value=""]))'));
/** @type {HTMLFormElement | null} */
let unread = document.querySelector(".article .actions");

/** A tab in the background shows nothing, and nothing is read in it. */
function followVisibility() {
  if (document.hidden) {
    for (const story of timers.keys()) forget(story);
    watcher.disconnect();
    send();
    return;
  }
  for (const story of unseen) watcher.observe(story);
  if (unread) deliver(["/react", reaction(unread, "read")]);
  unread = null;
}

changePending(() => []).forEach(deliver);
document.addEventListener("visibilitychange", followVisibility);
followVisibility();

// Whoever opens a story has seen it, however briefly.
document.addEventListener("click", ({ target }) => {
  const story = target instanceof Element && target.closest("a, button")?.closest(".story");
  if (story) count(story);
});

for (const image of document.querySelectorAll(".story > img")) {
  if (image instanceof HTMLImageElement && image.complete && !image.naturalWidth) image.remove();
  else image.addEventListener("error", () => image.remove());
}
