// Keyboard shortcuts. Each does what Tab and Enter can also do.

/** @param {number} step */
function moveToStory(step) {
  const stories = [...document.querySelectorAll(".story")];
  const current = stories.findIndex((story) => story.contains(document.activeElement));
  const next = stories[Math.max(0, current + step)];
  /** @type {HTMLElement | null | undefined} */
  const target = next?.querySelector(".headline a, .undo button");
  target?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(target instanceof Element) || target.matches("input, textarea, select")) return;
  if (key === "j" || key === "k") {
    moveToStory(key === "j" ? 1 : -1);
  } else if (key === "/") {
    /** @type {HTMLElement | null} */ (document.querySelector(".find input"))?.focus();
  } else {
    const story = target.closest(".story") ?? document.querySelector(".article");
    const button = story?.querySelector(`button[aria-keyshortcuts="${CSS.escape(key)}"]`);
    if (!(button instanceof HTMLElement)) return;
    button.click();
  }
  event.preventDefault();
});
