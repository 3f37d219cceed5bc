// Filters and sorts the tables of the HTML report.

/** Words that sort by how bad they are, worst first. */
const grades = [
  "malware",
  "critical",
  "high",
  "unscored",
  "medium",
  "low",
  "merge",
  "release",
  "bump",
  "unpinned",
  "partial",
  "unknown",
  "exact",
  "sha",
];
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {string} a
 * @param {string} b
 * @returns {number}
 */
function compare(a, b) {
  const [first, second] = [a, b].map((text) => grades.indexOf(text.split(" ")[0]));
  if (first < 0 || second < 0) {
    return collator.compare(a, b);
  }
  return first - second || collator.compare(b, a);
}

/**
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} header
 */
function sort(body, header) {
  const direction = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement?.children ?? []) {
    other.ariaSort = null;
  }
  header.ariaSort = direction > 0 ? "ascending" : "descending";
  const keyed = [...body.rows].map((row) => ({ row, key: row.cells[header.cellIndex].textContent ?? "" }));
  for (const { row } of keyed.sort((a, b) => direction * compare(a.key, b.key))) {
    body.append(row);
  }
}

/**
 * Shows the rows that hold every word, and says how many those are.
 * @param {HTMLTableSectionElement} body
 * @param {string} query
 * @returns {string}
 */
function filter(body, query) {
  const words = query.toLowerCase().split(/\s+/);
  const rows = [...body.rows];
  for (const row of rows) {
    const text = [...row.cells]
      .map((cell) => cell.textContent)
      .join(" ")
      .toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  return `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

for (const section of document.querySelectorAll("section")) {
  const body = section.querySelector("tbody");
  const input = section.querySelector("input");
  const count = section.querySelector("output");
  if (body && input && count) {
    input.addEventListener("input", () => {
      count.value = filter(body, input.value);
    });
    for (const header of section.querySelectorAll("th")) {
      header.addEventListener("click", () => {
        sort(body, header);
      });
    }
  }
}
