// Draws the advisories of the HTML report from the data of html_explorer.go. All text goes in as text, never as markup.

/** @typedef {{id: string, url: string, severity: string, score: string, summary: string, fix: string, remarks: string, urgent: boolean}} Flaw */
/** @typedef {{repository: string, file: string, scope: string, owners?: string[], parents?: string[], import?: string}} Where */
/** @typedef {Where & {failing?: number[], open?: number[], quiet?: number[]}} Place */
/** @typedef {{name: string, upgrade: string, flaws: Flaw[], places: Place[]}} Package */
/** @typedef {{scope: string, severity: string, owner: string, repository: string, text: string}} Filter */
/** @typedef {{failing: number, urgent: number, production: number, development: number, test: number}} Tally */

const noOwner = "(no owner)";
/** How many packages are drawn at a time. */
const batch = 100;

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string[]} columns
 * @param {(Node | string)[][]} rows
 * @returns {HTMLElement}
 */
function tableOf(columns, rows) {
  const head = element("thead", "", element("tr", "", ...columns.map((name) => element("th", "", name))));
  const body = element("tbody", "");
  for (const row of rows) {
    body.append(element("tr", "", ...row.map((cell) => element("td", typeof cell === "string" ? toneOf(cell) : "", cell))));
  }
  return element("div", "scroll", element("table", "", head, body));
}

/**
 * @param {string} text
 * @returns {string}
 */
function toneOf(text) {
  if (/^(malware|critical|high)( [\d.]+)?$/.test(text)) {
    return "bad";
  }
  return /^(medium|unscored)( [\d.]+)?$/.test(text) ? "warn" : "";
}

/**
 * An unscored advisory meets every floor, as it does at the gate.
 * @param {Flaw} flaw
 * @param {string} floor
 * @returns {boolean}
 */
function meets(flaw, floor) {
  const order = ["malware", "unscored", "critical", "high", "medium"];
  return floor === "" || order.slice(0, order.indexOf(floor) + 1).includes(flaw.severity);
}

/**
 * @param {Place} place
 * @returns {number[]}
 */
function flawsAt(place) {
  return [...(place.failing ?? []), ...(place.open ?? []), ...(place.quiet ?? [])];
}

/**
 * Gives the package with only the places and flaws that the filter keeps.
 * @param {Package} whole
 * @param {Filter} filter
 * @returns {Package}
 */
function narrow(whole, filter) {
  const text = filter.text.trim().toLowerCase();
  const kept = whole.flaws.map(
    (flaw) => meets(flaw, filter.severity) && `${whole.name} ${flaw.id} ${flaw.summary}`.toLowerCase().includes(text),
  );
  /** @param {number[] | undefined} positions */
  const keep = (positions) => positions?.filter((position) => kept[position]);
  const places = whole.places
    .filter((place) => [place.scope, ""].includes(filter.scope) && [place.repository, ""].includes(filter.repository))
    .filter((place) => [...(place.owners ?? [noOwner]), ""].includes(filter.owner))
    .map((place) => ({ ...place, failing: keep(place.failing), open: keep(place.open), quiet: keep(place.quiet) }));
  return { ...whole, places: places.filter((place) => flawsAt(place).length > 0) };
}

/**
 * Counts the advisories that need action, worst name first.
 * @param {Package[]} packages
 * @param {(place: Place) => string[]} namesOf
 * @returns {[string, Tally][]}
 */
function tally(packages, namesOf) {
  /** @type {Map<string, Tally>} */
  const tallies = new Map();
  for (const { flaws, places } of packages) {
    for (const place of places) {
      const open = [...(place.failing ?? []), ...(place.open ?? [])];
      for (const name of open.length > 0 ? namesOf(place) : []) {
        const counts = tallies.get(name) ?? { failing: 0, urgent: 0, production: 0, development: 0, test: 0 };
        counts.failing += place.failing?.length ?? 0;
        counts.urgent += open.filter((position) => flaws[position].urgent).length;
        counts[/** @type {keyof Tally} */ (place.scope)] += open.length;
        tallies.set(name, counts);
      }
    }
  }
  return [...tallies].sort(([, a], [, b]) => b.urgent - a.urgent || b.production - a.production || b.failing - a.failing);
}

/**
 * @param {string} title
 * @param {[string, Tally][]} tallies
 * @param {HTMLSelectElement} select is set to the name that a reader picks.
 * @returns {HTMLElement}
 */
function summaryOf(title, tallies, select) {
  const rows = tallies.map(([name, counts]) => {
    const button = element("button", "", name);
    button.addEventListener("click", () => {
      select.value = select.value === name ? "" : name;
      select.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return [
      button,
      ...[counts.failing, counts.urgent, counts.production, counts.development, counts.test].map((n) => (n > 0 ? String(n) : "")),
    ];
  });
  const columns = [title, "Failing", "Urgent", "Production", "Development", "Test"];
  return element(
    "div",
    "",
    element("h2", "", `By ${title.toLowerCase()}`),
    element("output", "", String(rows.length)),
    tableOf(columns, rows),
  );
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  made.append(...children);
  return made;
}

/**
 * Draws how one package reaches its repositories, through the direct dependencies that bring it in.
 * @param {Package} selected
 * @returns {HTMLElement}
 */
function graphOf(selected) {
  const [most, width, gap, pitch, height] = [8, 240, 70, 34, 26];
  const hasParents = selected.places.some((place) => place.parents);
  const chains = selected.places.flatMap((place) =>
    (place.parents ?? ["directly"]).map((parent) =>
      hasParents ? [selected.name, parent, place.repository] : [selected.name, place.repository],
    ),
  );
  const columns = chains[0].map((_, column) => [...new Set(chains.map((chain) => chain[column]))]);
  const rows = Math.min(Math.max(...columns.map((names) => names.length)), most + 1);
  /** @type {(column: number, name: string) => [number, number]} */
  const corner = (column, name) => {
    const offset = (rows - Math.min(columns[column].length, most + 1)) / 2;
    return [column * (width + gap) + 1, (offset + Math.min(columns[column].indexOf(name), most)) * pitch + 1];
  };
  const curves = new Set(
    chains.flatMap((chain) =>
      chain.slice(1).map((name, column) => {
        const [[x1, y1], [x2, y2]] = [corner(column, chain[column]), corner(column + 1, name)];
        return `M${x1 + width} ${y1 + height / 2}C${x2 - gap / 2} ${y1 + height / 2} ${x2 - gap / 2} ${y2 + height / 2} ${x2} ${y2 + height / 2}`;
      }),
    ),
  );
  const boxes = columns.flatMap((names, column) =>
    names.slice(0, most + 1).map((name, row) => {
      const label = row === most && names.length > most + 1 ? `${names.length - most} more` : name;
      const text = shape("text", { x: 8, y: 17 }, label.length > 34 ? `…${label.slice(-33)}` : label);
      return shape(
        "g",
        { transform: `translate(${corner(column, name).join(" ")})` },
        shape("title", {}, label),
        shape("rect", { width, height, rx: 5 }),
        text,
      );
    }),
  );
  const size = {
    role: "img",
    "aria-label": `What ${selected.name} reaches`,
    width: columns.length * (width + gap) - gap + 2,
    height: rows * pitch,
  };
  return element("figure", "", shape("svg", size, ...[...curves].map((d) => shape("path", { d })), ...boxes));
}

/**
 * @param {Package} selected
 * @param {Flaw[]} flaws
 * @returns {HTMLElement}
 */
function detailsOf(selected, flaws) {
  const flawRows = flaws.map((flaw) => {
    const link = Object.assign(document.createElement("a"), { href: flaw.url, rel: "noreferrer", textContent: flaw.id });
    return [`${flaw.severity} ${flaw.score}`.trim(), link, flaw.summary + (flaw.remarks && ` (${flaw.remarks})`), flaw.fix];
  });
  const placeRows = selected.places.map((place) => [
    place.repository,
    place.file,
    place.scope,
    [place.parents && `through ${place.parents.join(", ")}`, place.import].filter(Boolean).join("; "),
    place.owners?.join(", ") ?? "",
  ]);
  const tables = [
    tableOf(["Severity", "Advisory", "Summary", "Fix"], flawRows),
    tableOf(["Repository", "File", "Scope", "Use", "Owners"], placeRows),
  ];
  return element("div", "", ...tables, graphOf(selected));
}

/**
 * The details are drawn when a reader first opens the row.
 * @param {Package} selected
 * @returns {HTMLElement}
 */
function rowOf(selected) {
  const present = new Set(selected.places.flatMap(flawsAt));
  const flaws = selected.flaws.filter((_, position) => present.has(position));
  const repositories = [...new Set(selected.places.map((place) => place.repository))];
  const facts = [
    flaws.length === 1 ? flaws[0].id : `${flaws.length} advisories`,
    flaws[0].remarks,
    selected.places[0].scope,
    repositories.length === 1 ? repositories[0] : `${repositories.length} repositories`,
  ];
  const cells = [flaws[0].severity, selected.name, selected.upgrade, facts.filter(Boolean).join(" · ")];
  const row = element("details", toneOf(flaws[0].severity), element("summary", "", ...cells.map((text) => element("span", "", text))));
  row.addEventListener("toggle", () => row.append(detailsOf(selected, flaws)), { once: true });
  return row;
}

/**
 * @param {HTMLElement} list
 * @param {Package[]} packages
 */
function addRows(list, packages) {
  list.append(...packages.slice(0, batch).map(rowOf));
  if (packages.length > batch) {
    const more = element("button", "more", `Show more: ${packages.length - batch} left`);
    more.addEventListener("click", () => {
      more.remove();
      addRows(list, packages.slice(batch));
    });
    list.append(more);
  }
}

/**
 * @param {Package[]} all
 * @param {HTMLFormElement} form
 */
function explore(all, form) {
  const [owner, repository] = ["owner", "repository"].map((name) => /** @type {HTMLSelectElement} */ (form.elements.namedItem(name)));
  const places = all.flatMap((one) => one.places);
  /** @type {(select: HTMLSelectElement, names: string[]) => void} */
  const offer = (select, names) => {
    for (const name of [...new Set(names)].sort()) {
      select.add(new Option(name, name));
    }
    select.hidden = select.length <= 2;
  };
  offer(
    owner,
    places.flatMap((place) => place.owners ?? [noOwner]),
  );
  offer(
    repository,
    places.map((place) => place.repository),
  );
  const draw = () => {
    const filter = /** @type {Filter} */ (Object.fromEntries(new FormData(form)));
    const packages = all.map((one) => narrow(one, filter)).filter((one) => one.places.length > 0);
    const summaries = [
      summaryOf(
        "Repository",
        tally(packages, (place) => [place.repository]),
        repository,
      ),
    ];
    if (places.some((place) => place.owners)) {
      summaries.push(
        summaryOf(
          "Owner",
          tally(packages, (place) => place.owners ?? [noOwner]),
          owner,
        ),
      );
    }
    document.getElementById("summaries")?.replaceChildren(...summaries);
    document.getElementById("count")?.replaceChildren(`${packages.length} of ${all.length}`);
    const list = element("div", "");
    addRows(list, packages);
    document.getElementById("packages")?.replaceChildren(list);
  };
  form.addEventListener("input", draw);
  form.addEventListener("submit", (event) => event.preventDefault());
  draw();
}

const filters = document.forms.namedItem("filters");
if (filters) {
  explore(JSON.parse(document.getElementById("advisories")?.textContent ?? "").packages, filters);
}
