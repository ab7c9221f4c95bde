// Reports what was read and what was really on screen, and lets a story's buttons work without a reload.

/** A story counts as shown once half of it has been in view for this long. */
const SHOWN_MILLISECONDS = 1000;
const BATCH_MILLISECONDS = 250;

/**
 * What names a story in an event.
 * @param {HTMLFormElement} form
 */
function fieldsOf(form) {
  const data = new FormData(form);
  return new URLSearchParams(["csrf", "article", "list", "placement"].map((name) => [name, String(data.get(name))]));
}

/**
 * @param {string} path
 * @param {URLSearchParams} body
 */
async function post(path, body) {
  try {
    return (await fetch(path, { method: "POST", body, keepalive: true })).ok;
  } catch {
    return false;
  }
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
async function react(form, action) {
  const fields = fieldsOf(form);
  fields.set("action", action);
  const isRecorded = await post("/react", fields);
  tell(form, isRecorded ? action : "failure");
  return isRecorded;
}

/**
 * @param {HTMLFormElement} form
 * @param {string} action
 */
async function press(form, action) {
  if (!(await react(form, action))) return;
  const name = action.replace(/^un/, "");
  const isOn = name === action;
  const toggle = form.querySelector(`[aria-pressed][value="${name}"], [aria-pressed][value="un${name}"]`);
  if (!(toggle instanceof HTMLButtonElement)) return;
  toggle.value = isOn ? `un${name}` : name;
  toggle.ariaPressed = String(isOn);
  const undo = form.querySelector(`.undo button[value="un${name}"]`);
  if (undo instanceof HTMLElement) (isOn ? undo : toggle).focus();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement && submitter instanceof HTMLButtonElement)) return;
  if (!form.matches(".actions") || submitter.matches(".take-back")) return;
  event.preventDefault();
  press(form, submitter.value);
});

/** @type {Map<string | null, URLSearchParams>} The stories that are yet to be reported, by list. */
const unsent = new Map();
/** @type {Map<Element, number>} The stories in view that have not been counted, with their timers. */
const timers = new Map();

function send() {
  for (const batch of unsent.values()) post("/shown", batch);
  unsent.clear();
}

/** @param {Element} story */
function count(story) {
  const form = story.querySelector("form");
  if (!form || !timers.has(story)) return;
  forget(story);
  unseen.delete(story);
  watcher.unobserve(story);
  const fields = fieldsOf(form);
  const batch = unsent.get(fields.get("list"));
  if (batch) batch.append("article", fields.get("article") ?? "");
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
  if (unread) react(unread, "read");
  unread = null;
}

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
