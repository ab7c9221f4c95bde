// Keeps the progress of the model's download, and of its work, up to date. The rest of the page is left alone.

const EVERY_MILLISECONDS = 1000;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Shows the part as it is now, and says whether the page still has it. */
async function refresh() {
  const response = await fetch(location.href);
  const newer = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("model");
  if (newer) document.getElementById("model")?.replaceChildren(...newer.childNodes);
  return newer !== null;
}

while (document.querySelector("#model [data-busy]")) {
  const began = performance.now();
  // The server may be restarting.
  if (!(await refresh().catch(() => true))) break;
  // Counting a large store's articles takes a while.
  await pause(EVERY_MILLISECONDS + 10 * (performance.now() - began));
}
