import { outputOf } from "@piw/tasks/internal";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { previewStageRun } from "../preview.ts";
import { fanOut, single, spec } from "../project.fixture.ts";
import { earlyItems, forever, items, setUp, statuses } from "../run.fixture.ts";

const choices = fc.record({
	kind: fc.constantFrom("single", "foreach", "stream", "loop", "dag"),
	from: fc.uniqueArray(fc.nat(4), { maxLength: 2 }),
	sourcePolicy: fc.constantFrom("partial", "success"),
	when: fc.constantFrom(undefined, undefined, true, false),
});

function toStage({ kind, from, sourcePolicy, when }, index) {
	const id = `s${index + 1}`;
	const more = {
		sourcePolicy,
		from: [...new Set(from.map((n) => `s${n % (index + 1)}`))],
		when: when === undefined ? undefined : { stage: "s0", path: "$.items", exists: when },
	};
	const steps = [single("a"), single("b", kind === "dag" ? { from: "a" } : {})];
	const until = { stage: "b", path: "$.key", equals: `${id}.r02.b` };
	const source = { source: "s0", path: "$.items", streaming: { enabled: kind === "stream" } };
	if (kind === "single") return single(id, more);
	if (kind === "dag") return { id, type: "dag", stages: steps, ...more };
	if (kind === "loop") return { id, type: "loop", maxRounds: 3, until, stages: steps, ...more };
	return fanOut(id, "s0", { ...more, from: source, after: more.from });
}

it("reaches the result of an untroubled run after any failures and stops, as its previews foretell", async () => {
	const troubles = fc.array(fc.constantFrom("none", "none", "none", "fail", "stop"), {
		maxLength: 14,
	});
	const graph = fc.constantFrom(
		{},
		{},
		{ failFast: true },
		{ failFast: true, cancelSiblingsOnFailure: true },
		{ failFast: true, cancelDescendantsOnParentFailure: true },
	);
	const property = fc.asyncProperty(
		fc.array(choices, { minLength: 1, maxLength: 5 }),
		graph,
		troubles,
		async (stages, graph, troubles) => {
			let queue = [];
			const model = async ({ key, text, say }) => {
				const trouble = queue.shift();
				if (key === "s0.main") say(earlyItems(items("a")));
				await new Promise(setImmediate);
				if (trouble === "fail") throw new Error("Boom.");
				if (trouble === "stop")
					await flow.engine.stop(flow.engine.runs.list()[0].runId).then(forever, forever);
				// The answer depends on the sources, so a stale one shows.
				return { key, ...items("a", "b"), digest: `${key} saw ${text.length}` };
			};
			const first = single("s0", { output: { partial: { paths: ["$.items"] } } });
			const flow = setUp(
				spec([first, ...stages.map(toStage)], {}, graph),
				new Proxy({}, { get: () => model }),
			);
			const controls = ({ runId, tasks }) =>
				Object.fromEntries(
					tasks.map(({ key }) => [key, outputOf(flow.engine.runs.task(runId, key))?.control]),
				);
			const clean = await flow.run();

			queue = [...troubles];
			let view = await flow.run();
			while (view.status !== "completed") {
				expect(["task_failed", "stopped"]).toContain(view.reason.code);
				const preview = await previewStageRun(flow.engine.runs, view.runId, {
					worker: flow.worker,
				});
				view = await flow.resume(view.runId);
				const paidAgain = preview.filter(
					({ key, action }) => action === "reuse" && flow.asked().includes(key),
				);
				expect(paidAgain).toEqual([]);
			}
			expect(statuses(view)).toEqual(statuses(clean));
			expect(view.finalOutput).toEqual(clean.finalOutput);
			expect(controls(view)).toEqual(controls(clean));
			await flow.rerun(view.runId);
			expect(flow.asked()).toEqual([]);
		},
	);
	await fc.assert(property, { seed: 1, numRuns: 50 });
});
