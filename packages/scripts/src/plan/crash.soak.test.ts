import { createScriptedWorker } from "@piw/engine";
import { carryOn, crashAtEveryCommit } from "@piw/engine/crash-harness";
import { expect, it } from "vitest";
import { script } from "../run.fixture.ts";
import { scriptProgram } from "./script-plan.ts";

const BODY = `return pipeline(args, (n) => agent("first", { label: "x" + n, gate: "echo red " + n + "; false" }),
	(got, n) => agent("second after " + got, { resume: "x" + n, gate: "true" }),
	async (got, n) => [got, await agent("third", { resume: "x" + n }), await agent("same")]);`;

// Its short form is the property test of replays.
it.runIf(process.env.PIW_SOAK === "1").for([1, 2, 3])(
	"ends %i gated and resumed calls the same after a crash on either side of any commit",
	{ timeout: 3_600_000 },
	async (size, { annotate }) => {
		const crashes = await crashAtEveryCommit(({ folder }) => {
			// The turn's number shows whether a conversation has all that came before it, and no more.
			const worker = createScriptedWorker(({ text, turn }) => `${turn}: ${text}`);
			return {
				options: { worker },
				async drive(engine) {
					const { runs } = engine;
					const tasks = runs.list().flatMap(({ runId }) => runs.view(runId).tasks);
					const finished = tasks.filter(({ status }) => status === "completed");
					const before = worker.requests.length;
					const snapshot = { script: script(BODY), total: null };
					const program = scriptProgram(snapshot, { runs, agents: { cwd: folder } });
					await (await carryOn(engine, program, { args: [...Array(size).keys()] }))?.done;
					const asked = worker.requests.slice(before).map(({ taskId }) => taskId);
					expect(finished.filter(({ taskId }) => asked.includes(taskId))).toEqual([]);
				},
				outcome({ runs }) {
					const { status, reason, finalOutput, counts } = runs.view(runs.resolve("last"));
					expect(status, reason?.message).toBe("completed");
					return { finalOutput, counts };
				},
			};
		});
		await annotate(`${crashes} crashes`);
	},
);
