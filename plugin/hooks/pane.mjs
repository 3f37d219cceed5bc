// Shows what a held shell command would destroy, and takes the user's answer. `blastradius preview` does all the judging.

/** @import { Elements, EngineInterface, On, RenderElement, RenderSurface } from "claude-code" */

/** @typedef {{ decision: "hold" | "pass", summary: string, can_check_status: boolean }} Report */
/** @typedef {{ command: string, id: string, signal: AbortSignal }} Call */
/** @typedef {"proceed" | "cancel" | "status" | "silence"} Choice */
/** @typedef {{ command: string, report: Report, site: "pane" | "band", choose: (choice: Choice) => void }} Question */
/**
 * @template T
 * @typedef {{ promise: Promise<T>, resolve: (value: T) => void }} Deferred
 */

const PANE = "blastradius";
const SILENCE_MS = 10 * 60_000;
const PREVIEW_TIMEOUT_MS = 2 * 60_000;
/** A longer command may not fit in one argument. The hook reads it from stdin, and asks in its own way. */
const LONGEST_COMMAND = 30_000;

/** @type {Question | undefined} */
let shown;
/** @type {Set<Promise<void>>} One for each held command, which settles when it has been answered. */
const held = new Set();

/** @param {On} on */
export function register(on) {
  on("tool.call", { tool: "Bash" }, async ($, e, next) => {
    if (e.command.length > LONGEST_COMMAND || (await $.session.surfaces()).length === 0) return next(e);
    const refusal = await judge($, { command: e.command, id: e.tool_use_id, signal: next.signal });
    return refusal === undefined ? next(e) : { deny: refusal };
  }).catch((_$, e, next) => {
    if (next.called) return next(e);
    return {
      deny: `Nothing ran: the blastradius plugin failed (${next.error.message}). The user must check that blastradius is on PATH, and run its doctor.`,
    };
  });

  on("ui.render", { component: "Pane", requestId: PANE }, ($, e, next) => (shown ? draw($.ui.resolve(e), shown) : next(e)));
  on("ui.render", { component: "AbovePrompt" }, ($, e, next) => (shown?.site === "band" ? draw($.ui.resolve(e), shown) : next(e)));
}

/**
 * Gives the reason for refusing a command, or nothing if it may run.
 * @param {EngineInterface} $
 * @param {Call} call
 */
async function judge($, call) {
  let report = await preview($, call);
  if (report.decision === "pass") return undefined;
  const ahead = [...held];
  /** @type {Deferred<void>} */
  const turn = deferred();
  held.add(turn.promise);
  try {
    if (ahead.length > 0) {
      await idle($, Promise.all(ahead), call.signal);
      report = await preview($, call); // What is at stake may have changed meanwhile.
    }
    return report.decision === "pass" ? undefined : await consent($, call, report);
  } finally {
    held.delete(turn.promise);
    turn.resolve();
  }
}

/**
 * @param {EngineInterface} $
 * @param {Call} call
 * @param {Report} report
 * @returns {Promise<string | undefined>}
 */
async function consent($, call, report) {
  switch (await ask($, call, report)) {
    case "status":
      return consent($, call, await preview($, call, "--status"));
    case "proceed":
      await preview($, call, "--approve", call.id);
      return undefined;
    case "silence":
      return `${report.summary}\nThe user did not answer in ten minutes, so it was refused.`;
    default:
      return `${report.summary}\nThe user cancelled it. Do not try another way to the same end.`;
  }
}

/**
 * @param {EngineInterface} $
 * @param {Call} call
 * @param {string[]} flags
 * @returns {Promise<Report>}
 */
async function preview($, call, ...flags) {
  const argv = ["blastradius", "preview", "--session", await $.session.id(), "--format", "json", ...flags, "--", call.command];
  const { exitCode, stdout, stderr } = await $.process.run(argv, { timeoutMs: PREVIEW_TIMEOUT_MS });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(stderr.trim() || `exit status ${exitCode}`);
  return JSON.parse(stdout);
}

/**
 * Asks in a pane, or above the prompt where none fits.
 * @param {EngineInterface} $
 * @param {Call} call
 * @param {Report} report
 * @returns {Promise<Choice>}
 */
async function ask($, call, report) {
  /** @type {Deferred<Choice>} */
  const answer = deferred();
  const timer = $.clock.after(SILENCE_MS, () => answer.resolve("silence"));
  shown = { command: call.command, report, site: "pane", choose: answer.resolve };
  try {
    const pane = $.ui.open({ id: PANE, title: "blastradius", focus: true, closeOnEscape: true, wait: true, rows: 16, columns: 80 });
    const first = await Promise.race([answer.promise, pane]);
    if (typeof first === "string") return first;
    // An old client does not wait for the pane to close, and then names no origin.
    if (first.isPlaced && first.origin) return "cancel";
    await $.ui.close({ id: PANE });
    shown.site = "band";
    $.ui.invalidate("ui.render");
    return await idle($, answer.promise, call.signal);
  } finally {
    shown = undefined;
    timer.cancel();
    await $.ui.close({ id: PANE });
    $.ui.invalidate("ui.render");
  }
}

/**
 * Waits with a process running all the while: the client allows a hook ten seconds, but stops that clock for a process.
 * @template T
 * @param {EngineInterface} $
 * @param {Promise<T>} outcome
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
async function idle($, outcome, signal) {
  const settled = outcome.then((value) => ({ value }));
  /** @type {Promise<undefined>} */
  const aborted = new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
  while (!signal.aborted) {
    const first = await Promise.race([settled, aborted, $.process.run(["blastradius", "plugin", "wait"])]);
    if (first && "value" in first) return first.value;
    if (first && first.exitCode !== 0) throw new Error(first.stderr.trim());
  }
  throw new Error("the turn was interrupted");
}

/**
 * @template T
 * @returns {Deferred<T>}
 */
function deferred() {
  /** @type {(value: T) => void} */
  let resolve = () => {};
  /** @type {Promise<T>} */
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/**
 * Above the prompt the buttons come first, since a key presses only a button that is in view.
 * @param {Pick<Elements[RenderSurface], "Box" | "Text" | "Button">} elements
 * @param {Question} question
 * @returns {RenderElement}
 */
function draw({ Box, Text, Button }, { command, report, site, choose }) {
  const buttons = [
    Button({ key: "proceed", label: "Proceed", hotkey: "1", plain: true, onPress: () => choose("proceed") }),
    Button({ key: "cancel", label: "Cancel", hotkey: "2", plain: true, autoFocus: true, onPress: () => choose("cancel") }),
  ];
  if (report.can_check_status) {
    const label = "List pending migrations (runs project code)";
    buttons.push(Button({ key: "status", label, hotkey: "3", plain: true, onPress: () => choose("status") }));
  }
  const title = Text({ bold: true, wrap: "truncate-end", children: `Held: ${command.replace(/[\s\p{Cc}\p{Cf}]+/gu, " ").slice(0, 500)}` });
  const choices = Box({ columnGap: 3, flexWrap: "wrap", marginY: site === "pane" ? 1 : 0, children: buttons });
  const lines = report.summary.split("\n").map((line, i) => Text({ ...(i === 0 && { color: "red" }), children: line }));
  return Box({ flexDirection: "column", children: site === "pane" ? [title, ...lines, choices] : [title, choices, ...lines] });
}
