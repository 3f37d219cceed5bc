import type { On, RenderPropsOf, UiOpenResult } from "claude-code";
import { type Engine, expect, mock, test } from "claude-code/testing";

const SUMMARY = "blastradius: notes.txt would be lost\nNothing ran.";
const NARROW: UiOpenResult = { isPlaced: false, reason: "too narrow" };

type Setting = { opened?: UiOpenResult; headless?: boolean; failOn?: string };

/** Stands in for the client and the binary, which holds `rm` and `migrate`. A pane stays open unless `opened` says otherwise. */
function stage($: Engine, on: On, { opened, headless, failOn }: Setting = {}) {
  const clock = mock.clock(on);
  const ran: string[] = [];
  const previews: string[][] = [];
  const closers: (() => void)[] = [];
  on("session.surfaces", () => ({ value: headless ? [] : ["terminal"] }));
  on("session.id", () => ({ value: "session-1" }));
  on("ui.open", async () => {
    if (!opened) await new Promise<void>((close) => closers.push(close));
    return { value: opened ?? { isPlaced: true, origin: { kind: "plugin" } } };
  });
  on("ui.close", () => {
    for (const close of closers.splice(0)) close();
    return { value: undefined };
  });
  on("process.run", async (_$, { argv }) => {
    if (argv.includes("wait")) await clock.sleep(5000);
    else previews.push([...argv]);
    return { value: reply(argv, failOn) };
  });
  on("tool.call", { tool: "Bash" }, (_$, e) => {
    ran.push(e.command);
    return { result: { stdout: "", stderr: "", interrupted: false } };
  });
  const run = (command: string) => $.tool.call({ tool: "Bash", command, tool_use_id: `id of ${command}` });
  const show = async (component: "Pane" | "AbovePrompt") => {
    await clock.settle();
    const props = {} as RenderPropsOf[typeof component];
    return $.ui.mount({ plugin: "blastradius", surface: "terminal", component, requestId: "blastradius", props });
  };
  return { clock, ran, previews, run, show };
}

function reply(argv: readonly string[], failOn?: string) {
  const command = argv.at(-1) ?? "";
  const hold = /^rm|migrate/.test(command);
  const status = argv.includes("--status");
  const report = {
    decision: hold ? "hold" : "pass",
    summary: status ? "0002_drop_users" : SUMMARY,
    can_check_status: command === "migrate" && !status,
  };
  const exitCode = failOn && argv.includes(failOn) ? 2 : Number(hold);
  return { exitCode, stdout: JSON.stringify(report), stderr: "disk full", isStdoutTruncated: false, isStderrTruncated: false };
}

test("a harmless command runs unasked, and reaches preview as one argument", async ($, on) => {
  const { ran, previews, run } = stage($, on);
  await run("echo '$(x)' --status");
  expect(ran).toEqual(["echo '$(x)' --status"]);
  expect(previews).toEqual([["blastradius", "preview", "--session", "session-1", "--format", "json", "--", "echo '$(x)' --status"]]);
});

for (const [site, component, opened] of [
  ["in the pane", "Pane", undefined],
  ["on a narrow terminal", "AbovePrompt", NARROW],
  ["with a client that does not wait", "AbovePrompt", { isPlaced: true }],
] as const) {
  test(`Proceed approves that one call ${site}`, async ($, on) => {
    const { ran, previews, run, show } = stage($, on, { opened });
    const result = run("rm a");
    const ui = await show(component);
    expect(await ui.find({ type: "Text", text: /notes.txt would be lost/ })).toBeDefined();
    expect(await ui.find({ key: "status" })).toBeUndefined();
    expect(ran).toEqual([]);
    await ui.press({ key: "proceed" });
    await result;
    expect(ran).toEqual(["rm a"]);
    expect(previews.at(-1)?.slice(-4)).toEqual(["--approve", "id of rm a", "--", "rm a"]);
  });

  test(`Cancel has the focus, and refuses ${site}`, async ($, on) => {
    const { ran, previews, run, show } = stage($, on, { opened });
    const result = run("rm a");
    const ui = await show(component);
    expect((await ui.find({ key: "cancel" }))?.props.autoFocus).toBe(true);
    await ui.press({ key: "cancel" });
    expect((await result).deny).toContain(`${SUMMARY}\nThe user cancelled`);
    expect(ran).toEqual([]);
    expect(previews.flat()).not.toContain("--approve");
  });

  test(`ten minutes of silence refuse ${site}`, { timeoutMs: 60_000 }, async ($, on) => {
    const { clock, ran, run } = stage($, on, { opened });
    let reason: string | undefined;
    const result = run("rm a").then(({ deny }) => {
      reason = deny;
    });
    await clock.settle();
    await clock.advance(599_000);
    expect(reason).toBeUndefined();
    await clock.advance(1000);
    await result;
    expect(reason).toContain("did not answer");
    expect(ran).toEqual([]);
  });
}

test("Escape refuses", async ($, on) => {
  const { ran, run } = stage($, on, { opened: { isPlaced: true, origin: { kind: "person" } } });
  expect((await run("rm a")).deny).toContain("cancelled");
  expect(ran).toEqual([]);
});

test("a preview that fails refuses, and says why", async ($, on) => {
  const { ran, run } = stage($, on, { failOn: "preview" });
  expect((await run("ls")).deny).toContain("disk full");
  expect(ran).toEqual([]);
});

test("an approval that fails refuses", async ($, on) => {
  const { ran, run, show } = stage($, on, { failOn: "--approve" });
  const result = run("rm a");
  await (await show("Pane")).press({ key: "proceed" });
  expect((await result).deny).toContain("Nothing ran");
  expect(ran).toEqual([]);
});

test("held commands queue, each with its own answer, and harmless ones pass them", async ($, on) => {
  const { ran, run, show } = stage($, on);
  const [first, second] = [run("rm a"), run("rm b")];
  let ui = await show("Pane");
  await run("ls");
  expect(await ui.find({ type: "Text", text: "Held: rm a" })).toBeDefined();
  await ui.press({ key: "proceed" });
  await first;
  await ui.unmount();
  ui = await show("Pane");
  expect(await ui.find({ type: "Text", text: "Held: rm b" })).toBeDefined();
  await ui.press({ key: "cancel" });
  expect((await second).deny).toBeDefined();
  expect(ran).toEqual(["ls", "rm a"]);
});

test("a migration's status is asked for only at a key, which approves nothing", async ($, on) => {
  const { ran, previews, run, show } = stage($, on);
  const result = run("migrate");
  let ui = await show("Pane");
  expect(previews.flat()).not.toContain("--status");
  await ui.press({ key: "status" });
  await ui.unmount();
  ui = await show("Pane");
  expect(await ui.find({ type: "Text", text: "0002_drop_users" })).toBeDefined();
  await ui.press({ key: "cancel" });
  await result;
  expect(ran).toEqual([]);
});

test("with nobody to ask, the command goes on to the hook", async ($, on) => {
  const { ran, previews, run } = stage($, on, { headless: true });
  await run("rm a");
  expect([ran, previews]).toEqual([["rm a"], []]);
});
