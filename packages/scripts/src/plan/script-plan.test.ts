import { expect, it } from "vitest";
import { useRuns } from "../run.fixture.ts";

const FATAL = { failure: { kind: "fatal", message: "No good." } };

it("makes each call a task in its phase, and gives the script's result", async () => {
	const { run, logged } = useRuns();
	const view = await run(
		`phase("Find"); log("starting"); console.log("n", { n: 1 });
		const ring = []; ring.push(ring); log([new Set([1n]), new Error("e")], ring);
		const first = await parallel(args.map((x) => () => agent(x, { label: "find " + x })));
		return pipeline(first, (p) => agent(p, { phase: "Check" }), (p, item, i) => [p, item, i]);`,
		{ args: ["a", "b"] },
	);
	expect(view.reason).toBeUndefined();
	expect(view.finalOutput).toEqual([
		["re:re:a", "re:a", 0],
		["re:re:b", "re:b", 1],
	]);
	expect(view.tasks.slice(1).map(({ group, label }) => `${group}/${label}`)).toEqual([
		"Find/find a",
		"Find/find b",
		"Check/re:a",
		"Check/re:b",
	]);
	expect(logged).toEqual([
		"starting",
		'n {"n":1}',
		'[["1"],"Error: e"] (a value that cannot be shown: circular reference)',
	]);
});

it("runs 16 agents at once, and no more", async () => {
	const full = Promise.withResolvers();
	let [now, most] = [0, 0];
	const { run } = useRuns(async () => {
		most = Math.max(most, ++now);
		if (now === 16) full.resolve();
		await full.promise;
		now--;
		return "ok";
	});
	const view = await run('await parallel(Array(40).fill(() => agent("same")));');
	expect([view.counts.completed, most]).toEqual([40, 16]);
});

it("has an answer that breaks its schema repaired", async () => {
	const { run, asked } = useRuns((_, { turn }) =>
		turn === 1 ? '{"m": 1}' : 'So: ```json\n{"n": 2,}\n```',
	);
	const view = await run('return agent("count", { schema: { type: "object", required: ["n"] } });');
	expect([view.finalOutput, asked.length]).toEqual([{ n: 2 }, 2]);
});

it("gives Explore only tools that read, and passes on the model and effort", async () => {
	const { run, worker } = useRuns();
	await run(
		'await agent("a", { agentType: "explore", effort: "max", model: "p/m" }); await agent("b");',
	);
	expect(worker.requests.map(({ settings }) => settings)).toMatchObject([
		{ tools: ["read", "grep", "find", "ls"], thinking: "xhigh", model: "p/m" },
		{ tools: ["read", "grep", "find", "ls", "edit", "write", "bash"] },
	]);
});

it("fails a run whose script got null, tells the chat, and retries only that call", async () => {
	let isBroken = true;
	const { run, resume, asked, engine } = useRuns((prompt) =>
		prompt === "b" && isBroken ? FATAL : prompt,
	);
	const body = `const all = await parallel(["a", "b"].map((x) => () => agent(x)));
		if (!all[1]) await agent("fallback"); return all;`;
	const view = await run(body, { conversationId: "chat" });
	expect(view).toMatchObject({ status: "failed", finalOutput: ["a", null] });
	expect(view.reason.message).toMatch(/^2 of 3 tasks completed.*No good/);
	const [{ message }] = engine.outbox.pending("chat");
	expect(message).toMatch(/failed.\n2 of 3.*\n\["a",null\]\nTo retry/);
	isBroken = false;
	const again = await resume(view.runId);
	expect(again).toMatchObject({
		status: "completed",
		finalOutput: ["a", "b"],
		counts: { total: 2 },
	});
	expect(asked).toEqual(["a", "b", "fallback", "b"]);
});

it.each([
	[
		"return pipeline([1, 2],\n(n) => n === 1 ? null.x : n, (n) => n + 1);",
		/^1 item threw.*w.js:2: TypeError/,
	],
	['\n\nthrow new Error("mine");', /^w.js:3: Error: mine/],
	['const o = { lable: "x" };\nawait parallel([() => agent("a", o)]);', /^w.js:2: agent.*"lable"/],
	['agent("a"); return 1;', /returned before 1 of its calls/],
	[
		'[1].forEach(async (n) => {\nn.x.y; }); await agent("a");',
		/^w.js:2: TypeError.*nothing awaits/,
	],
	["await new Promise(() => {});", /nothing will settle/],
	["return { all: new Map() };", /must be JSON, but "all" is a Map/],
	["await parallel([1]);", /list of functions/],
	['await phase("A", () => agent("a"));', /phase\(\) takes only a title/],
	['await parallel([() => () => agent("a")]);', /^1 item threw.*gave a function/],
	['await agent("Sum up " + agent("a"));', /became "\[object Promise]".*Await it/],
	['await agent("Sum up " + [{ n: 1 }]);', /became "\[object Object]".*JSON.stringify/],
])("fails %j and says why", async (body, message) => {
	const { status, reason } = await useRuns().run(body);
	expect([status, reason.message]).toEqual(["failed", expect.stringMatching(message)]);
});

it.each([
	['{ agentType: "Explor" }', /w.js:2: There is no agentType "Explor". Did you mean "Explore"/],
	['{ isolation: "worktree" }', /w.js:2: .*git/],
])("refuses %s before anything is spent", async (options, message) => {
	const { run, asked } = useRuns();
	await expect(run(`await agent("a");\nawait agent("b", ${options});`)).rejects.toThrow(message);
	expect(asked).toEqual([]);
});

it("lets a prompt quote an answer's [object Object], and tells the chat how to keep it after a slip", async () => {
	const { run, engine } = useRuns(() => "The page shows [object Object].");
	const view = await run('await agent(await agent("a")); nope;', { conversationId: "chat" });
	expect(view.counts.completed).toBe(2);
	expect(engine.outbox.pending("chat")[0].message).toContain(`resumeFromRunId "${view.runId}"`);
});

it("loses only one item when a failed call's null is the next prompt", async () => {
	const { run } = useRuns((prompt) => (prompt === "a" ? FATAL : `${prompt}!`));
	const view = await run('return pipeline(["a", "b"], (x) => agent(x), (p) => agent(p));');
	expect([view.reason.code, view.finalOutput]).toEqual(["task_failed", [null, "b!!"]]);
});

it("reuses a call whose label has moved, but not in place of one that is to be redone", async () => {
	const { run, asked } = useRuns();
	const body = (more = "") =>
		`return pipeline(args, (x, _, i) => agent(x, { label: "n" + i ${more} }));`;
	const { runId, tasks } = await run(body(), { args: ["b", "c", "c"] });
	asked.length = 0;
	await run(body(), { args: ["a", "b", "c", "c", "c"], rerun: { runId } });
	expect(asked).toEqual(["a", "c"]);
	const rerun = { runId, force: [tasks[2].key] };
	const redone = await run(body(), { args: ["b", "c", "c"], rerun });
	expect(redone.tasks.slice(1).map(({ reused }) => !reused)).toEqual([false, true, false]);
	const hinted = await run(body(', hint: "h" + i'), { args: ["a", "b"], rerun: { runId } });
	expect(hinted.tasks.filter(({ reused }) => reused)).toEqual([]);
});

it("waits at its budget, and sees no null", async () => {
	const { run, resume, asked } = useRuns((text) => ({ text, usage: { tokens: 10, costUsd: 1 } }));
	const body =
		'const all = []; for (const x of "abcd") { log(x); all.push(await agent(x)); } return all;';
	const view = await run(body, { budget: { usd: 2 } });
	expect([view.status, view.reason.code]).toEqual(["paused", "budget"]);
	expect(view.forecast).toMatchObject({ atLeast: true, costUsd: 3 });
	expect((await resume(view.runId, { budget: { usd: 9 } })).finalOutput).toEqual([..."abcd"]);
	expect(asked).toEqual([..."abcd"]);
});

it("runs a saved script with its own args and phase", async () => {
	const { run } = useRuns(undefined, { inner: 'phase("In"); return agent(args.x);' });
	const view = await run(`phase("Out"); const got = await workflow("inner", { x: "a" });
		return [await agent(got), await workflow("gone").catch((error) => error.message)];`);
	expect(view.finalOutput).toEqual(["re:re:a", "no gone"]);
	expect(view.tasks.map(({ group }) => group)).toEqual(["script", "In", "Out"]);
});

it("reruns only an edited call, and those whose prompts then differ", async () => {
	const { run, asked, preview } = useRuns();
	const body = (word) => `return pipeline(["a", "b"], (x) => agent(x),
		(p, x) => agent((x === "b" ? "${word} " : "check ") + p), (p) => agent("sum " + p));`;
	const { runId } = await run(body("check"));
	asked.length = 0;
	const work = await preview(runId, body("doubt"));
	expect(
		work
			.map(({ action }) => action)
			.sort()
			.join(" "),
	).toBe("reuse reuse reuse reuse run unknown");
	expect(await preview(runId, body("check"))).toMatchObject(Array(6).fill({ action: "reuse" }));
	const view = await run(body("doubt"), { rerun: { runId } });
	expect([view.status, ...asked]).toEqual(["completed", "doubt re:b", "sum re:doubt re:b"]);
});

it("holds a default budget in tokens other than cache reads, on a model that has no price", async () => {
	const usage = { tokens: 10, cacheReadTokens: 6, costUsd: 0 };
	const { run, resume, worker } = useRuns((text) => ({ text, usage }));
	worker.check = async () => ({ model: "p/free", priced: false });
	const body = 'for (const x of "abcde") await agent(x); return budget.total;';
	const view = await run(body, { budget: { usd: 1, unpricedTokens: 20 } });
	expect(view).toMatchObject({
		status: "paused",
		reason: { message: expect.stringContaining("20 tokens other than cache reads") },
		budget: { tokens: 38, cacheReads: 18 },
		counts: { completed: 3 },
	});
	expect(await resume(view.runId, { budget: { tokens: 99 } })).toMatchObject({
		status: "completed",
		finalOutput: null,
	});
});

it("ends a loop on what remains of the budget before the run has to pause", async () => {
	const usage = { tokens: 100, outputTokens: 5, costUsd: 0 };
	const { run } = useRuns((text) => ({ text, usage }));
	const body = `while (budget.remaining() > 250) await agent("more");
		return [budget.total, budget.spent(), budget.remaining()];`;
	const options = { budget: { tokens: 1_000 } };
	const first = await run(body, options);
	const again = await run(body, { ...options, rerun: { runId: first.runId } });
	for (const view of [first, again])
		expect(view).toMatchObject({ status: "completed", finalOutput: [1_000, 40, 200] });
});
