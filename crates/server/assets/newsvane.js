// Fills each <newsvane-box> with recommendations, and reports what was shown and read.
// Until <html data-newsvane-consent="granted">, it sends no event and does not touch the browser's storage.
(() => {
  "use strict";

  /** @typedef {{id: string, title?: string, url?: string, image?: string, source?: string}} Item */
  /** @typedef {{list: string, items: Item[]}} List */
  /** @typedef {{kind: "shown" | "read", article: string, list?: string, placement?: string, position?: number}} Report */
  /** @typedef {{event: Report & {id: string}, sender: string, time: number}} Pending */
  /** @typedef {{token: string, reader: string}} Visitor */

  const script = document.currentScript;
  if (!(script instanceof HTMLScriptElement) || customElements.get("newsvane-box")) return;
  const { key = "", article: pageArticle, token: readerToken } = script.dataset;
  const api = new URL("v1/", script.src);
  const VISITOR = `newsvane visitor ${api}`;
  const LAST_READS = `newsvane reads ${api}`;
  /** The events that the server has not acknowledged. A click leaves the page, so the next page sends them again. */
  const PENDING = `newsvane pending ${api}`;
  /** The visitors who have withdrawn, until the server has erased them. */
  const ERASING = `newsvane erasing ${api}`;
  /** An item counts as shown once half of it has been in view for this long, as in the reader's own pages. */
  const SHOWN_MILLISECONDS = 1000;
  const BATCH_MILLISECONDS = 500;
  const ATTEMPTS = 6;
  const PENDING_MILLISECONDS = 3_600_000;
  /** A browser refuses more than 64 kB of requests that outlive their page. */
  const MOST_PENDING = 100;
  const READS_KEPT = 10;
  const TOKEN_WAIT_MILLISECONDS = 2000;
  const STYLE = `
    :where(newsvane-box) { display: block }
    :where(newsvane-box:not([filled]), newsvane-box[hidden]) { display: none }
    :where(.newsvane-list) { list-style: none; margin: 0; padding: 0 }
    :where(.newsvane-list li) { display: flow-root; padding: .6em 0; border-top: 1px solid #8884 }
    :where(.newsvane-list a) { color: inherit; font-weight: 600; text-decoration: none; overflow-wrap: anywhere }
    :where(.newsvane-list a:hover) { text-decoration: underline }
    :where(.newsvane-list small) { display: block; opacity: .7 }
    :where(.newsvane-list img) { float: right; width: 5em; height: 3.5em; margin-left: .8em; object-fit: cover }`;

  const warn = (/** @type {unknown} */ error) => console.warn("newsvane:", error);
  const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

  /** A browser may refuse storage, and the visitor then lasts for one page.
   * @param {string} name @returns {any} */
  function load(name) {
    try {
      return JSON.parse(localStorage.getItem(name) ?? "null");
    } catch {
      return null;
    }
  }

  /** Says whether the browser took it. Nothing, or an empty list, removes the name.
   * @param {string} name @param {Visitor | unknown[] | null} value */
  function store(name, value) {
    try {
      if (!value || (Array.isArray(value) && value.length === 0)) localStorage.removeItem(name);
      else localStorage.setItem(name, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  /** This page's visitor, once it has one.
   * @type {(Visitor & {isStored: boolean}) | undefined} */
  let visitor;
  /** @type {Promise<string> | undefined} */
  let token;
  /** Whether another tab has denied consent since this page gave it. */
  let isOverruled = false;
  /** Rises with each change of consent, which ends the requests from before it. */
  let era = 0;
  const tabs = new BroadcastChannel(VISITOR);
  const consent = () => document.documentElement.dataset.newsvaneConsent;

  function mayTrack() {
    if (consent() !== "granted") return false;
    // A tab that was asleep has missed the message.
    isOverruled ||= Boolean(visitor?.isStored) && load(VISITOR)?.token !== visitor?.token;
    return !isOverruled;
  }

  /** Sends a request, and again while the server is busy or away and `isWanted` holds.
   * @param {string} credential @param {string} method @param {string} path @param {unknown} body */
  async function send(credential, method, path, body, isWanted = () => true) {
    for (let attempt = 1; isWanted(); attempt++) {
      const response = await fetch(new URL(path, api), {
        method,
        headers: { authorization: `Bearer ${credential}`, "content-type": "application/json" },
        body: JSON.stringify(body),
        credentials: "omit",
        referrerPolicy: "no-referrer",
        keepalive: true,
      }).catch(() => undefined);
      if (response && response.status !== 429 && response.status !== 503) return response;
      // A browser does not tell a script whether the server was down or refused its origin.
      if (!response && attempt === 1) {
        warn(`no answer from ${api.origin}: if it is up, add ${location.origin} to server.origins`);
      }
      if (attempt === ATTEMPTS) throw new Error(`gave up on ${path}: ${response?.status ?? "no answer"}`);
      const seconds = Math.max(Number(response?.headers.get("retry-after")) || 0, 2 ** (attempt - 2));
      await new Promise((resume) => setTimeout(resume, 1000 * seconds * (1 + Math.random() / 2)));
    }
    throw new Error("consent was withdrawn");
  }

  /** @param {Response} response */
  async function bodyOf(response) {
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return response.json();
  }

  /** @param {() => boolean} isWanted */
  async function visitorToken(isWanted) {
    /** @type {Visitor} */
    const issued = load(VISITOR) ?? (await bodyOf(await send(key, "POST", "tokens", {}, isWanted)));
    if (!isWanted()) throw new Error("consent was withdrawn");
    // Another tab may have been quicker, and a denial could not reach a second visitor.
    const stored = load(VISITOR) ?? issued;
    visitor = { ...stored, isStored: store(VISITOR, stored) };
    return stored.token;
  }

  /** Posts as the visitor if they have consented, and otherwise as nobody.
   * @param {string} path @param {unknown} body @returns {Promise<Response>} */
  async function post(path, body, mayRenew = !readerToken) {
    if (!mayTrack()) return send(key, "POST", path, body);
    const began = era;
    const isWanted = () => era === began && mayTrack();
    const used = (token ??= readerToken ? Promise.resolve(readerToken) : visitorToken(isWanted));
    const credential = await used.catch((error) => {
      if (token === used) token = undefined;
      throw error;
    });
    const response = await send(credential, "POST", path, body, isWanted);
    if (response.status !== 401 || !mayRenew || !isWanted()) return response;
    // The token has expired, or the key that issued it was revoked.
    if (token === used) {
      token = visitor = undefined;
      store(VISITOR, null);
    }
    return post(path, body, false);
  }

  /** A visitor who cannot get a token yet, as in a crowded office, is shown what anybody would be.
   * @param {unknown} request */
  async function requestList(request) {
    const own = post("recommend", request);
    await Promise.race([own, new Promise((resume) => setTimeout(resume, TOKEN_WAIT_MILLISECONDS))]);
    if (visitor || readerToken || !mayTrack()) return own;
    own.catch(warn);
    return send(key, "POST", "recommend", request);
  }

  /** Stops every tab at once. The token is the only way to the visitor's history, so it is put by until that is gone. */
  function withdraw() {
    tabs.postMessage("denied");
    const visitors = [...(load(ERASING) ?? []), ...[load(VISITOR) ?? visitor].filter(Boolean)];
    for (const name of [VISITOR, LAST_READS, PENDING]) store(name, null);
    store(ERASING, visitors);
    visitors.forEach(erase);
  }

  /** @param {Visitor} visitor */
  async function erase({ token, reader }) {
    const response = await send(token, "DELETE", `readers/${encodeURIComponent(reader)}`, undefined).catch(warn);
    // Erasure ends the token, so a repeat is refused.
    if (!response?.ok && response?.status !== 401) return;
    /** @type {Visitor[]} */
    const erasing = load(ERASING) ?? [];
    store(ERASING, erasing.filter((other) => other.token !== token));
  }

  /** Tells one signed-in reader's events from the next one's, without keeping a token. */
  const sender = readerToken?.slice(-8) ?? "";
  /** @type {Pending["event"][]} */
  const unsent = [];

  /** @returns {Pending[]} */
  const pending = () =>
    (load(PENDING) ?? []).filter((/** @type {Pending} */ { time }) => Date.now() - time < PENDING_MILLISECONDS);

  async function flush() {
    const events = unsent.splice(0);
    if (events.length === 0 || !mayTrack()) return;
    try {
      const response = await post("events", events);
      if (mayTrack()) store(PENDING, pending().filter(({ event }) => events.every(({ id }) => id !== event.id)));
      await bodyOf(response);
    } catch (error) {
      warn(error);
    }
  }

  /** @param {Report} details */
  function report(details) {
    if (!mayTrack()) return;
    if (details.kind === "read") {
      // A click in a box, the page that it opens and a reload of that page are one read.
      const reads = load(LAST_READS) ?? [];
      if (!details.list && reads.includes(details.article)) return;
      store(LAST_READS, [...reads, details.article].slice(-READS_KEPT));
    }
    // The server knows a retry by this id. It also supplies the time, as browsers' clocks are often wrong.
    const event = { ...details, id: randomId() };
    store(PENDING, [...pending(), { event, sender, time: Date.now() }].slice(-MOST_PENDING));
    if (unsent.push(event) === 1) setTimeout(flush, BATCH_MILLISECONDS);
    if (event.kind === "read") flush();
  }

  /** Finishes what earlier pages left undone. */
  function resume() {
    load(ERASING)?.forEach(erase);
    unsent.push(...pending().flatMap((left) => (left.sender === sender ? left.event : [])));
    flush();
  }

  /** @type {Map<Element, {count: () => void, timer?: number}>} The rows that have not been counted as shown. */
  const unseen = new Map();
  const watcher = new IntersectionObserver(
    (changes) => {
      for (const { target, intersectionRatio } of changes) {
        const row = unseen.get(target);
        clearTimeout(row?.timer);
        if (row && intersectionRatio >= 0.5) row.timer = setTimeout(row.count, SHOWN_MILLISECONDS);
      }
    },
    { threshold: 0.5 },
  );

  /** @param {Element} row */
  function stopWatching(row) {
    clearTimeout(unseen.get(row)?.timer);
    watcher.unobserve(row);
    unseen.delete(row);
  }

  /** A tab in the background shows nothing. */
  function followVisibility() {
    watcher.disconnect();
    for (const [row, { timer }] of unseen) {
      clearTimeout(timer);
      if (!document.hidden) watcher.observe(row);
    }
  }

  /** @param {string | undefined} address */
  function webAddress(address) {
    const link = Object.assign(document.createElement("a"), { href: address ?? "" });
    return address && ["http:", "https:"].includes(link.protocol) ? link.href : undefined;
  }

  class Box extends HTMLElement {
    #list = Object.assign(document.createElement("ol"), { className: "newsvane-list" });
    #requests = 0;

    connectedCallback() {
      this.fill().catch(warn);
    }

    async fill() {
      const request = ++this.#requests;
      const values = (/** @type {string} */ name) => this.getAttribute(name)?.split(",").map((v) => v.trim());
      const response = await requestList({
        count: Number(this.getAttribute("count") ?? 5),
        method: this.getAttribute("method"),
        categories: values("categories"),
        sources: values("sources"),
        languages: values("languages"),
        context: pageArticle ? [pageArticle] : [],
      });
      /** @type {List} */
      const { list, items } = await bodyOf(response);
      if (request !== this.#requests) return;
      const whole = items.filter(({ title, url }) => title && webAddress(url));
      const rows = whole.map((item, index) => this.#row(item, list, index + 1));
      [...this.#list.children].forEach(stopWatching);
      this.#list.replaceChildren(...rows);
      followVisibility();
      this.append(this.#list);
      this.toggleAttribute("filled", rows.length > 0);
      if (items.length === 0) warn("there is no article to recommend: send some, or loosen the box's filters");
      const lacking = items.length - rows.length;
      if (lacking > 0) warn(`left out ${lacking} of ${items.length} articles: each needs a title and an http(s) url`);
    }

    /** @param {Item} item @param {string} list @param {number} position */
    #row({ id, title, url, image, source }, list, position) {
      const [href, src] = [url, image].map(webAddress);
      const row = document.createElement("li");
      const link = Object.assign(document.createElement("a"), { href, textContent: title });
      if (src && this.hasAttribute("images")) {
        link.prepend(Object.assign(new Image(), { loading: "lazy", alt: "", src }));
      }
      row.append(link);
      if (source) row.append(Object.assign(document.createElement("small"), { textContent: source }));

      const details = { article: id, list, position, placement: this.getAttribute("placement") ?? undefined };
      const reported = new Set();
      const reportOnce = (/** @type {Report["kind"]} */ kind) => {
        if (!reported.has(kind)) report({ kind, ...details });
        reported.add(kind);
        stopWatching(row);
      };
      unseen.set(row, { count: () => reportOnce("shown") });
      const open = (/** @type {MouseEvent} */ click) => {
        if (click.button > 1) return;
        reportOnce("shown");
        reportOnce("read");
      };
      link.addEventListener("click", open);
      link.addEventListener("auxclick", open);
      return row;
    }
  }

  /** @type {string | undefined} */
  let heeded;

  function heedConsent() {
    if (consent() === heeded) return;
    const wasTracking = heeded === "granted";
    heeded = consent();
    if (heeded === "denied") withdraw();
    era++;
    token = visitor = undefined;
    isOverruled = false;
    unsent.length = 0;
    if (mayTrack()) resume();
    if (pageArticle) report({ kind: "read", article: pageArticle });
    if (wasTracking !== mayTrack()) refill();
  }

  function overrule() {
    if (consent() !== "granted") return;
    era++;
    isOverruled = true;
    // What this tab stored just before it heard.
    if (visitor && load(VISITOR)?.token === visitor.token) withdraw();
    store(LAST_READS, null);
    store(PENDING, null);
    refill();
  }

  function refill() {
    for (const box of document.querySelectorAll("newsvane-box")) {
      if (box instanceof Box) box.fill().catch(warn);
    }
  }

  // A sheet made here needs no exception in the page's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  heedConsent();
  customElements.define("newsvane-box", Box);
  new MutationObserver(heedConsent).observe(document.documentElement, { attributeFilter: ["data-newsvane-consent"] });
  tabs.addEventListener("message", overrule);
  document.addEventListener("visibilitychange", () => {
    followVisibility();
    flush();
  });
})();
