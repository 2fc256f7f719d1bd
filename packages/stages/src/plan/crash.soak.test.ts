import { carryOn, crashAtEveryCommit } from "@piw/engine/crash-harness";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { stageProgram } from "../program.ts";
import { fanOut, helper, reduce, single, spec } from "../project.fixture.ts";
import { earlyItems, items, setUp, sourcesIn, withOneCodeProcess } from "../run.fixture.ts";

const SOAK = process.env.PIW_SOAK === "1";

const idsFor = (size) => Array.from({ length: size }, (_, n) => `i${n}`);

/** Each gives stages, and the controls of those of its tasks that decide what follows. */
const WORKLOADS = {
	"a fan-out": (size) => ({
		stages: [
			single("plan"),
			fanOut("check", "plan", { maxConcurrency: 3 }),
			reduce("sum", "check"),
		],
		controls: { "plan.main": items(...idsFor(size)) },
	}),
	"a streaming fan-out": (size) => ({
		stages: [
			single("plan", { output: { partial: { paths: ["$.items"] } } }),
			fanOut("check", "plan", {
				from: { source: "plan", path: "$.items", streaming: { enabled: true } },
			}),
			reduce("sum", "check"),
		],
		controls: { "plan.main": items(...idsFor(size)) },
		early: idsFor(size - 1),
	}),
	"a loop": (size) => ({
		stages: [
			{
				id: "fix",
				type: "loop",
				maxRounds: Math.ceil(size / 2),
				until: { stage: "check", path: "$.pass", equals: true },
				stages: [single("edit"), helper("check", "./check.mjs")],
				onExhausted: reduce("explain"),
			},
			reduce("sum", "fix"),
		],
		controls: {},
	}),
};

/** `delays` are turns of the event loop. They vary the order of answers, and so what shares a commit. */
async function crashEverywhere({ stages, controls, early = [] }, delays) {
	const pause = async (key) => {
		const turns = delays[[...key].reduce((sum, c) => sum + c.charCodeAt(0), 0) % delays.length];
		for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
	};
	async function model({ key, text, say }) {
		for (const id of key === "plan.main" ? early : []) {
			say(earlyItems(items(id)));
			await pause(id);
		}
		await pause(key);
		// The answer depends on the whole prompt, so a task that saw other sources shows.
		return { ...controls[key], digest: `${key} saw ${sourcesIn(text)} in ${text.length}` };
	}
	const flow = setUp(spec(stages), new Proxy({}, { get: () => model }), {
		files: { "./check.mjs": "export default ({ sources }) => ({ pass: false, sources });" },
	});
	const program = withOneCodeProcess(stageProgram(await flow.load()));
	const tasksOf = (runs) =>
		runs.list().flatMap(({ runId }) => runs.view(runId).tasks.map((t) => runs.task(runId, t.key)));
	return crashAtEveryCommit(() => ({
		options: { worker: flow.worker },
		async drive(engine) {
			const finished = tasksOf(engine.runs).filter(({ status }) => status === "completed");
			flow.requests.length = 0;
			await (await carryOn(engine, program, { task: "The task." }, { conversationId: "c" }))?.done;
			expect(finished.filter(({ key }) => flow.asked().includes(key))).toEqual([]);
			const attempts = new Map(tasksOf(engine.runs).map((task) => [task.key, task.attempts]));
			for (const task of finished) expect(attempts.get(task.key), task.key).toBe(task.attempts);
		},
		outcome({ runs, outbox }) {
			const { status, reason, finalOutput } = runs.view(runs.resolve("last"));
			expect(status, reason?.message).toBe("completed");
			const outputs = Object.fromEntries(
				tasksOf(runs).map(({ key, output }) => [key, { ...output, conversation: undefined }]),
			);
			expect([runs.list().length, outbox.pending("c").length]).toEqual([1, 1]);
			return { finalOutput, outputs };
		},
	}));
}

it.for(Object.entries(WORKLOADS))(
	"%s ends the same after a crash on either side of any commit",
	{ timeout: SOAK ? 3_600_000 : undefined },
	async ([, workload], { annotate }) => {
		let crashes = 0;
		for (const size of SOAK ? [3, 5, 7, 9, 11, 13, 15, 17, 19, 21] : [3]) {
			const delays = fc.array(fc.noBias(fc.nat(12)), { minLength: 7, maxLength: 7 });
			const property = fc.asyncProperty(delays, async (drawn) => {
				crashes += await crashEverywhere(workload(size), drawn);
			});
			await fc.assert(property, { seed: size, numRuns: 1, endOnFailure: true });
		}
		expect(crashes).toBeGreaterThanOrEqual(8);
		await annotate(`${crashes} crashes`);
	},
);
