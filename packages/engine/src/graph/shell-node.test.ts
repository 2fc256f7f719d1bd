import { spawnSync } from "node:child_process";
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { chain, openEngine, scratchFolder, until, virtualEngine } from "../engine.fixture.ts";
import { action, commandBatchUpdate, fractionParser, runCommandBatch, shell } from "../index.ts";

const sh = (script, rest = {}) => ({ command: "sh", args: ["-c", script], ...rest });
const node = (command, options = {}) => chain({ a: shell({ exec: () => command, ...options }) });
const run = (command, options) => openEngine().run(node(command, options));
const isAlive = (pid) =>
	/^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "state=", "-p", pid], { encoding: "utf8" }).stdout);

describe("a shell node", () => {
	it("gives the command its folder, environment and input, and outputs the result", async () => {
		const root = realpathSync(scratchFolder());
		const cwd = join(root, "sub");
		mkdirSync(cwd);
		const command = sh('cat; pwd; echo "$EXTRA $PATH" >&2', {
			cwd: "sub",
			env: { EXTRA: "é" },
			stdin: "in ",
		});
		const { state } = await openEngine({ cwd: root }).run(
			chain({ a: action({ exec: () => command }) }),
		);
		const receipt = {
			command: "sh",
			args: command.args,
			cwd,
			exitCode: 0,
			signal: null,
			durationMs: expect.any(Number),
		};
		expect(state.finalOutput).toEqual({
			...receipt,
			stdout: `in ${cwd}\n`,
			stderr: `é ${process.env.PATH}\n`,
		});
		expect(state.steps).toMatchObject([
			{ nodeType: "action", action: { actionType: "shell", ...receipt } },
		]);
	});

	it("parses arguments only when a shell is asked for", async () => {
		const echo = async (shell) =>
			(await run({ command: "echo", args: ["a;", "echo", "b"], shell })).state.finalOutput.stdout;
		expect([await echo(false), await echo(true)]).toEqual(["a; echo b\n", "a\nb\n"]);
	});

	it.each([
		[sh("echo why >&2; exit 3"), "sh exited with 3: why"],
		[sh("kill -USR1 $$"), "sh was ended by SIGUSR1"],
		[{ command: "no-such-command", allowNonZeroExit: true }, "Command not found: no-such-command"],
		[{ command: "true", cwd: "/no/such/folder" }, "there is no such folder"],
		[{ command: "true", args: [1] }, "args.0 must be a string"],
		[{ command: "true", args: ["a\0"] }, "args.0 must not hold a NUL character"],
		[{ command: "true", env: { KEY: "a\0" } }, "env.KEY must not hold a NUL character"],
	])("fails for %o", async (command, message) => {
		expect((await run(command)).state.error).toContain(message);
	});

	it("allows a failing exit on request, and caps output between characters", async () => {
		const { state } = await run(
			sh("printf 'ab😀cd'; exit 3", { allowNonZeroExit: true, maxOutputChars: 3 }),
		);
		expect(state.finalOutput).toMatchObject({ exitCode: 3, stdout: "ab\n…[output truncated]" });
	});

	it.each(["its own timeout", "a cancellation"])(
		"ends the whole group on %s, even if it ignores SIGTERM",
		async (cause) => {
			const { clock, engine } = virtualEngine();
			const pids = [];
			const updates = { parseLine: ({ text }) => void pids.push(text) };
			const { runId, done } = await engine.start(
				node(sh("trap '' TERM; sleep 600 & echo $!; wait", { timeoutMs: 50 }), { updates }),
			);
			await until(() => pids.length > 0);
			await (cause === "a cancellation" ? engine.cancel(runId) : clock.advance(50));
			expect((await done).view.status).toBe(cause === "a cancellation" ? "cancelled" : "timed_out");
			await until(() => !isAlive(pids[0]));
		},
	);
});

describe("a shell node's updates", () => {
	const count = (total) => sh(`seq ${total} | sed 's,$,/${total},'`);
	const updates = (onRateLimit) => ({
		updates: { parseLine: fractionParser({ key: "k" }), onRateLimit },
	});
	const history = (engine, runId) =>
		engine.runs.updateHistory(runId, "progress", "k", 20_000).map(({ data }) => data.completed);

	it("keeps up with 10,000 lines at once under `latest`, and stores the last", async () => {
		const { clock, engine } = virtualEngine();
		const { runId, done } = await engine.start(
			node(count(10_000), { ...updates("latest"), timeoutMs: null }),
		);
		const startMs = clock.now();
		expect((await clock.runUntil(done)).state.finalOutput.stdout).toMatch(
			/^1\/10000\n.*10000\/10000\n$/s,
		);
		expect(history(engine, runId).at(-1)).toBe(10_000);
		// Waiting for the rate limit would take 495 seconds.
		expect(clock.now() - startMs).toBeLessThan(5_000);
	});

	it("drops nothing by default", async () => {
		const { engine, finish } = virtualEngine();
		const { runId } = await finish(
			engine.start(node(count(130), { ...updates(), timeoutMs: null })),
		);
		expect(history(engine, runId)).toEqual(Array.from({ length: 130 }, (_, index) => index + 1));
	});

	it("fails at the limit under `fail`", async () => {
		const { state } = await virtualEngine().engine.run(node(count(130), updates("fail")));
		expect(state.error).toContain("rate must stay within");
	});

	it("reads the chosen streams, to a last line with no newline, and ignores bad bytes on others", async () => {
		const parseLine = ({ stream, text }, { input }) =>
			[...text].map((key) => ({ type: stream, key, data: input }));
		const { view } = await run(sh("printf '\\377\\n'; printf 'ab\\r\\nc' >&2"), {
			updates: { streams: ["stderr"], parseLine },
		});
		expect([view.status, ...view.updates.map(({ type, key }) => `${type} ${key}`)]).toEqual([
			"completed",
			"stderr a",
			"stderr b",
			"stderr c",
		]);
	});

	it.each([
		[
			"a line over 64 KiB",
			"yes hunter2 | tr -d '\\n' | head -c 70000",
			() => {},
			/stdout.*(64 KiB|65,?536)/,
		],
		["bytes that are not UTF-8", "printf 'hunter2\\377\\n'", () => {}, /stdout.*UTF-8/],
		["a parser that throws", "echo hunter2", ({ text }) => JSON.parse(text), /stdout/],
		["a parser that returns null", "echo hunter2", () => null, /stdout/],
		[
			"an invalid update",
			"echo hunter2",
			({ text }) => ({ type: "X", key: "k", data: { text } }),
			/type must/,
		],
	])(
		"ends the command and fails on %s, with no event and no echo",
		async (_what, script, parseLine, rule) => {
			const engine = openEngine();
			const { runId, state } = await engine.run(
				node(sh(`${script}; sleep 600`), { updates: { parseLine } }),
			);
			expect(state.error).toMatch(rule);
			expect(JSON.stringify(engine.runs.events(runId))).not.toMatch(/hunter2|update_published/);
		},
	);
});

describe("runCommandBatch", () => {
	const item = (id, script, rest = {}) => ({
		id,
		...sh(script),
		cwd: "/",
		timeoutMs: 60_000,
		maxOutputChars: 4,
		...rest,
	});

	it("reports every outcome in input order, with updates that hold no output", async () => {
		const items = [
			item("slow", "sleep 600", { timeoutMs: 100 }),
			item("good", "echo hunter2"),
			item("bad", "exit 2"),
			item("gone", "", { command: "no-such-command" }),
		];
		const batch = (c) =>
			runCommandBatch(
				{ items, maxConcurrency: 2 },
				{
					async onItemSettled(...settled) {
						await c.publishUpdate(commandBatchUpdate("review", ...settled));
						throw new Error("Ignored");
					},
				},
			);
		const { state } = await openEngine().run(chain({ a: action({ run: batch }) }));
		expect(state.finalOutput).toMatchObject({
			schema: "pi-workflows.command-batch-result.v1",
			items: [
				{ outcome: "timedOut" },
				{ outcome: "succeeded", stdoutTruncated: true },
				{ outcome: "failed", exitCode: 2 },
				{ outcome: "failed" },
			],
			completed: 4,
			total: 4,
		});
		expect(state.updates.map(({ data }) => data.completed)).toEqual([1, 2, 3, 4]);
		expect(state.updates.find(({ key }) => key === "review/good").data).toEqual({
			schema: "pi-workflows.command-batch-item.v1",
			batchKind: "review",
			itemId: "good",
			outcome: "succeeded",
			completed: expect.any(Number),
			total: 4,
		});
	});

	it("cancels what is running, and does not count what never started", async () => {
		const controller = new AbortController();
		const batch = runCommandBatch(
			{ items: [item("a", "sleep 600"), item("b", "true")], maxConcurrency: 1 },
			controller,
		);
		controller.abort();
		expect(await batch).toMatchObject({
			items: [{ outcome: "cancelled" }, { outcome: "cancelled" }],
			completed: 1,
			total: 2,
		});
	});

	it.each([
		[Array.from({ length: 65 }, (_, n) => item(`i${n}`, "true")), 1, "at most 64 items"],
		[[item("a", "true"), item("a", "true")], 1, "must not repeat an id"],
		[[item("a", "true", { cwd: "here" })], 1, "absolute path"],
		[[item("a", "true", { timeoutMs: 3_600_001 })], 1, "timeoutMs must be at most"],
		[[], 9, "maxConcurrency must be at most 8"],
	])("refuses request %#", async (items, maxConcurrency, message) => {
		await expect(runCommandBatch({ items, maxConcurrency })).rejects.toThrow(message);
	});
});
