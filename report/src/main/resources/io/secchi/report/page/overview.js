// The lake at a glance, and the list of its tables. What is filtered and sorted is kept in the address.

/** The list grows by this many rows at a time, so that the page is quick however large the lake. */
const PAGE_ROWS = 100;

/** Each column's sort key. It ascends first, so the worst and the largest are negated. */
const COLUMNS = {
  table: { heading: "Table", key: (table) => table.place },
  state: { heading: "State", key: (table) => table.rank - (table.isNew ? 0.5 : 0) },
  failed: { heading: "Checks", key: (table) => -table.failed, descends: true },
  days: {
    heading: `Last ${report.limits.days} days`,
    key: (table) => -table.days.replace(/[^EW]/g, "").length,
    descends: true,
  },
  rows: { heading: "Rows", key: (table) => -(table.row_count ?? -1), descends: true },
  checked: { heading: "Checked", key: (table) => table.checked_at ?? 0 },
};

const FACETS = {
  ...Object.fromEntries(
    Object.entries(STATES).map(([state, look]) => [
      state.toLowerCase(),
      { ...look, holds: (table) => table.states.includes(state) },
    ]),
  ),
  new: { label: "New in 24 h", tone: "new", holds: (table) => table.isNew },
};

/** The filters and the order, under the names that they have in the address. */
let view = new URLSearchParams();

const viewLink = () => (String(view) ? `#?${view}` : "#");
const entry = (options, name) => (Object.hasOwn(options, name) ? options[name] : undefined);
const sortColumn = () => entry(COLUMNS, view.get("sort")) ?? COLUMNS.state;

function searchText(table) {
  const findings = table.findings.map(({ subject, message }) => `${subject} ${message}`);
  return (table.searchText ??= [table.name, ...findings].join(" ").toLowerCase());
}

/** The tables that the filters let through, in order. */
function listedTables() {
  const words = (view.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const [connector, facet] = [view.get("connector"), entry(FACETS, view.get("show"))];
  const { key } = sortColumn();
  const direction = view.has("reverse") ? -1 : 1;
  return report.tables
    .filter(
      (table) => (!connector || table.connector === connector) && (facet?.holds(table) ?? true),
    )
    .filter((table) => words.every((word) => searchText(table).includes(word)))
    .map((table) => [direction * key(table), table])
    .sort(([one], [other]) => one - other)
    .map(([, table]) => table);
}

/** `reveal` is a table whose row must be among those shown. */
function overviewPage(reveal) {
  let shown = Math.max(PAGE_ROWS, listedTables().indexOf(reveal) + 1);
  const body = el("tbody");
  const tally = el("span.note", { role: "status" });
  const more = el("button.more", { type: "button", click: showMore });
  const nothing = el("p.nothing", "No table matches. ", el("a", { href: "#" }, "Show all"));
  const facets = facetButtons(change);
  const headings = sortHeadings(change);

  function change(settings) {
    for (const [name, value] of Object.entries(settings)) {
      if (value) view.set(name, value);
      else view.delete(name);
    }
    history.replaceState(null, "", viewLink());
    shown = PAGE_ROWS;
    refresh();
  }

  function showMore() {
    const first = shown;
    shown += PAGE_ROWS;
    refresh();
    body.rows[first].querySelector("a").focus();
  }

  function refresh() {
    const tables = listedTables();
    body.replaceChildren(...tables.slice(0, shown).map(tableRow));
    const all = count(report.tables.length, "table");
    tally.textContent =
      tables.length < report.tables.length ? `${number(tables.length)} of ${all}` : all;
    more.textContent = `Show more (${number(tables.length - shown)} left)`;
    more.hidden = tables.length <= shown;
    nothing.hidden = tables.length > 0;
    for (const button of facets) button.ariaPressed = button.value === view.get("show");
    Object.values(COLUMNS).forEach((column, place) => {
      const descending = Boolean(column.descends) !== view.has("reverse");
      const order = descending ? "descending" : "ascending";
      headings[place].ariaSort = column === sortColumn() ? order : "none";
    });
  }

  refresh();
  return el(
    "article",
    headline(),
    report.lag && lagNotice(),
    report.unread_folders.map(notice),
    report.tables.length > 0 && [
      el(
        "div.glance",
        el("div.card", el("h2", "Tables by state"), stateBar(), el("div.facets", facets)),
        el("div.card.trend", el("h2", "Tables with a failing check"), trendChart(report.tables)),
      ),
      el("div.filters", searchBox(change), connectorChoice(change), tally),
      el("div.card.list", el("table", el("thead", el("tr", headings)), body), nothing, more),
    ],
  );
}

function lagNotice() {
  const { tone } = STATES.UNREADABLE;
  return el(`p.notice.${tone}`, badge("Behind the lake", tone), el("span", report.lag));
}

function headline() {
  const { tables, unread_folders, whole } = report;
  const troubled = tables.filter(({ findings }) => findings.length > 0).length;
  const sum = (name) => tables.reduce((total, table) => total + (table[name] ?? 0), 0);
  const all = count(tables.length, whole ? "table" : "chosen table");
  let title = `Nothing wrong was found in ${all}`;
  if (troubled > 0) title = `${number(troubled)} of ${all} need${troubled === 1 ? "s" : ""} a look`;
  else if (unread_folders.length > 0) title = "Part of the lake cannot be read";
  else if (tables.length === 0) title = "No table has been measured yet";

  const times = tables.flatMap(({ checked_at }) => checked_at ?? []).sort((a, b) => a - b);
  const totals = { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
  const [oldest, newest] = [times[0], times.at(-1)].map(ago);
  return [
    el("h1", { tabindex: -1 }, title),
    times.length > 0 &&
      el(
        "p.lead",
        `Checks: ${checkTally(totals)}. The tables were last checked `,
        oldest.textContent === newest.textContent ? newest : ["between ", oldest, " and ", newest],
        ".",
      ),
  ];
}

/** Each table counts once here, by its worst state. */
function stateBar() {
  return el(
    "div.states",
    Object.entries(STATES).map(([state, { label, tone }]) => {
      const tables = report.tables.filter(({ states }) => states[0] === state).length;
      const title = `${label} at worst: ${count(tables, "table")}`;
      return tables > 0 && el(`i.${tone}`, { title, style: { flexGrow: tables } });
    }),
  );
}

function facetButtons(change) {
  return Object.entries(FACETS).flatMap(([name, { label, tone, holds }]) => {
    const tables = report.tables.filter(holds).length;
    if (tables === 0 && name !== "error" && name !== "passing") return [];
    const click = () => change({ show: view.get("show") === name ? "" : name });
    return el(
      `button.${tables > 0 ? tone : "none"}`,
      { type: "button", value: name, click },
      el("b", number(tables)),
      el("span", label),
    );
  });
}

function sortHeadings(change) {
  return Object.entries(COLUMNS).map(([name, column]) => {
    const click = () =>
      change({ sort: name, reverse: column === sortColumn() && !view.has("reverse") ? "1" : "" });
    return el(
      `th.${name}`,
      { scope: "col" },
      el("button", { type: "button", click }, column.heading),
    );
  });
}

const searchBox = (change) =>
  el("input", {
    type: "search",
    id: "search",
    value: view.get("q"),
    placeholder: "Search tables and findings",
    "aria-label": "Search tables and findings",
    input: ({ target }) => change({ q: target.value }),
  });

function connectorChoice(change) {
  const connectors = [...new Set(report.tables.map(({ connector }) => connector))];
  const choice = el(
    "select",
    { "aria-label": "Connector", change: ({ target }) => change({ connector: target.value }) },
    el("option", { value: "" }, "All connectors"),
    connectors.map((connector) => el("option", { value: connector }, connector)),
  );
  choice.value = view.get("connector") ?? "";
  return connectors.length > 1 && choice;
}

function tableRow(table) {
  const [worst, ...others] = table.findings;
  const checks = (n, word, tone) => n > 0 && el(`span.${tone}`, `${number(n)} ${word}`);
  return el(
    "tr",
    el(
      "td.table",
      el("a", { href: table.link }, el("span.connector", `${table.connector}.`), table.table_name),
      table.isNew && badge("New", "new"),
      worst &&
        el(
          "small.worst",
          findingText(worst),
          others.length > 0 && ` And ${number(others.length)} more.`,
        ),
    ),
    el("td.state", stateBadges(table)),
    el(
      "td.failed",
      checks(table.failed, "failed", table.states.includes("ERROR") ? "bad" : "warn"),
      checks(table.passed, "passed", "none"),
    ),
    el("td.days", calendar(table)),
    el("td.rows", number(table.row_count)),
    el("td.checked", ago(table.checked_at)),
  );
}
