// Fetches the figures that the server is still working out, and leaves the rest of the page alone.

const MOST_MILLISECONDS = 10_000;

for (let wait = 400; document.querySelector("#digest [data-pending]"); wait = Math.min(wait * 1.5, MOST_MILLISECONDS)) {
  await new Promise((resume) => setTimeout(resume, wait));
  const response = await fetch(location.href);
  const newer = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("digest");
  if (!newer) break;
  if (!newer.querySelector("[data-pending]")) document.getElementById("digest")?.replaceChildren(...newer.childNodes);
}
