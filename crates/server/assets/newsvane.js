// Fills each <newsvane-box> with recommendations, and reports what was shown and read.
// Until <html data-newsvane-consent="granted">, it sends no event and does not touch the browser's storage.
(() => {
  "use strict";

  /** @typedef {{id: string, title?: string, url?: string, image?: string, source?: string}} Item */
  /** @typedef {{list: string, items: Item[]}} List */
  /** @typedef {{kind: "shown" | "read", article: string, list?: string, placement?: string}} Report */
  /** @typedef {{token: string, reader: string}} Visitor */

  const script = document.currentScript;
  if (!(script instanceof HTMLScriptElement) || customElements.get("newsvane-box")) return;
  const { key = "", article: pageArticle, token: readerToken } = script.dataset;
  const api = new URL("v1/", script.src);
  const VISITOR = `newsvane visitor ${api}`;
  const LAST_READ = `newsvane read ${api}`;
  const BATCH_MILLISECONDS = 500;
  const STYLE = `
    :where(newsvane-box) { display: block }
    :where(newsvane-box:not([filled]), newsvane-box[hidden]) { display: none }
    :where(.newsvane-list) { list-style: none; margin: 0; padding: 0 }
    :where(.newsvane-list li) { display: flow-root; padding: .6em 0; border-top: 1px solid #8884 }
    :where(.newsvane-list a) { color: inherit; font-weight: 600; text-decoration: none; overflow-wrap: anywhere }
    :where(.newsvane-list a:hover) { text-decoration: underline }
    :where(.newsvane-list small) { display: block; opacity: .7 }
    :where(.newsvane-list img) { float: right; width: 5em; height: 3.5em; margin-left: .8em; object-fit: cover }`;

  const consent = () => document.documentElement.dataset.newsvaneConsent;
  const mayTrack = () => consent() === "granted";
  const warn = (/** @type {unknown} */ error) => console.warn("newsvane:", error);

  /** @param {string} credential @param {string} path @param {unknown} [body] @param {string} [method] */
  const send = (credential, path, body, method = "POST") =>
    fetch(new URL(path, api), {
      method,
      headers: { authorization: `Bearer ${credential}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      credentials: "omit",
      referrerPolicy: "no-referrer",
      keepalive: true,
    }).catch(() => {
      // A browser does not tell a script whether the server was down or refused its origin.
      throw new Error(`no answer from ${api.origin}: if it is up, add ${location.origin} to server.origins`);
    });

  /** @param {Response} response */
  async function bodyOf(response) {
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return response.json();
  }

  /** A browser may refuse storage, and the visitor then lasts for one page.
   * @template T @param {(storage: Storage) => T} use */
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  /** @returns {Visitor | null} */
  const storedVisitor = () => withStorage((storage) => JSON.parse(storage.getItem(VISITOR) ?? "null"));

  /** @type {Promise<string> | undefined} */
  let token;

  async function visitorToken() {
    /** @type {Visitor} */
    const visitor = storedVisitor() ?? (await bodyOf(await send(key, "tokens", {})));
    if (mayTrack()) withStorage((storage) => storage.setItem(VISITOR, JSON.stringify(visitor)));
    return visitor.token;
  }

  /** Posts as the visitor if they have consented, and otherwise as nobody.
   * @param {string} path @param {unknown} body @returns {Promise<any>} */
  async function post(path, body, mayRenew = !readerToken) {
    if (!mayTrack()) return bodyOf(await send(key, path, body));
    const used = (token ??= readerToken ? Promise.resolve(readerToken) : visitorToken());
    const credential = await used.catch((error) => {
      token = undefined;
      throw error;
    });
    if (!mayTrack()) throw new Error("consent was withdrawn");
    const response = await send(credential, path, body);
    if (response.status !== 401 || !mayRenew) return bodyOf(response);
    // The token has expired, or the key that issued it was revoked.
    if (token === used) {
      token = undefined;
      withStorage((storage) => storage.removeItem(VISITOR));
    }
    return post(path, body, false);
  }

  /** The token is the only way to the visitor's history, so it is kept until that has been erased. */
  async function forgetVisitor() {
    withStorage((storage) => storage.removeItem(LAST_READ));
    const visitor = storedVisitor();
    if (!visitor) return;
    const response = await send(visitor.token, `readers/${encodeURIComponent(visitor.reader)}`, undefined, "DELETE");
    if (response.ok || response.status === 401) withStorage((storage) => storage.removeItem(VISITOR));
  }

  /** @type {Report[]} */
  const unsent = [];

  function flush() {
    const events = unsent.splice(0);
    if (events.length > 0 && mayTrack()) post("events", events).catch(warn);
  }

  /** @param {Report} event */
  function report(event) {
    if (!mayTrack()) return;
    if (event.kind === "read") {
      // A click in a box, the page that it opens and a reload of that page are one read.
      if (!event.list && withStorage((storage) => storage.getItem(LAST_READ)) === event.article) return;
      withStorage((storage) => storage.setItem(LAST_READ, event.article));
    }
    if (unsent.push(event) === 1) setTimeout(flush, BATCH_MILLISECONDS);
    if (event.kind === "read") flush();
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
      /** @type {List} */
      const { list, items } = await post("recommend", {
        count: Number(this.getAttribute("count") ?? 5),
        method: this.getAttribute("method"),
        categories: values("categories"),
        sources: values("sources"),
        languages: values("languages"),
        context: pageArticle ? [pageArticle] : [],
      });
      if (request !== this.#requests) return;
      const rows = items.flatMap((item) => this.#row(item, list) ?? []);
      this.#list.replaceChildren(...rows);
      this.append(this.#list);
      this.toggleAttribute("filled", rows.length > 0);
      if (items.length === 0) warn("there is no article to recommend: send some, or loosen the box's filters");
      const lacking = items.length - rows.length;
      if (lacking > 0) warn(`left out ${lacking} of ${items.length} articles: each needs a title and an http(s) url`);
    }

    /** @param {Item} item @param {string} list */
    #row({ id, title, url, image, source }, list) {
      const [href, src] = [url, image].map(webAddress);
      if (!href || !title) return undefined;
      const row = document.createElement("li");
      const link = Object.assign(document.createElement("a"), { href, textContent: title });
      if (src && this.hasAttribute("images")) {
        link.prepend(Object.assign(new Image(), { loading: "lazy", alt: "", src }));
      }
      row.append(link);
      if (source) row.append(Object.assign(document.createElement("small"), { textContent: source }));

      const details = { article: id, list, placement: this.getAttribute("placement") ?? undefined };
      const reported = new Set();
      const reportOnce = (/** @type {Report["kind"]} */ kind) => {
        if (!reported.has(kind)) report({ kind, ...details });
        reported.add(kind);
        sight.disconnect();
      };
      const sight = new IntersectionObserver(
        (changes) => changes.some((change) => change.intersectionRatio >= 0.5) && reportOnce("shown"),
        { threshold: 0.5 },
      );
      sight.observe(row);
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
    token = undefined;
    unsent.length = 0;
    if (heeded === "denied") forgetVisitor().catch(warn);
    if (pageArticle) report({ kind: "read", article: pageArticle });
    if (wasTracking === mayTrack()) return;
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
  document.addEventListener("visibilitychange", flush);
})();
