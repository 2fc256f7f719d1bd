import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { useRuns } from "../run.fixture.ts";

// Each piece lets timing show: in `seen`, in who wins, or in how often a loop turns. Every later
// prompt quotes `seen`, so a replay that strays at all asks for calls that the first pass did not.
const word = fc.constantFrom("a", "b", "fail");
const words = fc.array(word, { minLength: 2, maxLength: 3 }).map((list) => JSON.stringify(list));
const piece = fc.oneof(
	word.map((x) => `await ask("${x}");`),
	words.map((all) => `await parallel(${all}.map((x) => () => ask(x)));`),
	words.map((all) => `await pipeline(${all}, ask, (p) => ask("then " + p));`),
	words.map(
		(all) =>
			`{ const all = ${all}.map(ask); late.push(...all); await ask("won " + await Promise.race(all)); }`,
	),
	fc.constant('await ask("a", { label: "x" }); await ask("b", { resume: "x" });'),
	fc
		.nat(12)
		.map(
			(n) =>
				`for (const to = budget.remaining() - ${n}; budget.remaining() > to; ) await ask("more");`,
		),
);
const body = fc.array(piece, { minLength: 1, maxLength: 4 }).map(
	(pieces) => `const seen = [], late = [];
	const ask = async (x, o) => { const got = await agent(x + " after " + seen, typeof o === "object" ? o : {}); seen.push(got, budget.spent()); return got; };
	${pieces.join("\n")} await Promise.all(late); return seen;`,
);
const delays = fc.array(fc.nat(6), { minLength: 5, maxLength: 5 });
const stops = fc.uniqueArray(fc.nat(10), { maxLength: 3 });

it("repeats no finished call and strays from no path, wherever it is stopped or edited", {
	timeout: 120_000,
}, async () => {
	const property = fc.asyncProperty(
		body,
		delays,
		stops,
		fc.boolean(),
		async (source, waits, stopsAt, mayFail) => {
			let stopAt = stopsAt;
			let count = 0;
			let runId = "";
			const finished = new Set();
			const repeated = [];
			const { engine, start, resume, run, asked } = useRuns(async (prompt, { taskId }) => {
				const n = count++;
				if (finished.has(taskId)) repeated.push(prompt);
				await sleep(waits[n % waits.length]);
				if (stopAt.includes(n)) engine.stop(runId).catch(() => {});
				if (mayFail && prompt.startsWith("fail"))
					return { failure: { kind: "fatal", message: "No." } };
				return { text: `r${n}`, usage: { tokens: 9, costUsd: 0, outputTokens: 3 + (n % 4) } };
			});
			const options = { budget: { tokens: 1e6 } };
			const handle = await start(source, options);
			runId = handle.runId;
			let { view } = await handle.done;
			const keys = new Set();
			for (; view.status === "interrupted"; view = await resume(runId)) {
				for (const { key, taskId, status } of view.tasks) {
					keys.add(key);
					if (status === "completed" || status === "failed") finished.add(taskId);
				}
			}
			expect(view.reason?.code).toBe(view.counts.failed > 0 ? "task_failed" : undefined);
			expect(repeated).toEqual([]);
			expect(view.tasks.map(({ key }) => key)).toEqual(expect.arrayContaining([...keys]));
			expect(view.finalOutput).toHaveLength(2 * view.counts.total);
			if (view.counts.failed > 0) return engine.close();

			asked.length = 0;
			const again = await run(source, { ...options, rerun: { runId } });
			expect([again.finalOutput, asked]).toEqual([view.finalOutput, []]);

			// After an edit, a prompt is asked only as often as it occurs more than before.
			stopAt = [];
			const edited = await run(source.replace('"a"', '"c"'), {
				...options,
				rerun: { runId: again.runId },
			});
			const promptsOf = ({ runId, tasks }) =>
				tasks.slice(1).map(({ taskId }) => engine.runs.task(runId, taskId).data.prompt);
			const before = promptsOf(again);
			const added = promptsOf(edited).filter(
				(prompt) => !(before.includes(prompt) && before.splice(before.indexOf(prompt), 1)),
			);
			expect(asked.sort()).toEqual(added.sort());
			await engine.close();
		},
	);
	await fc.assert(property, { seed: 17, numRuns: 12 });
});
