import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { setUpController } from "../dynamic/controller.fixture.ts";
import { spec } from "../project.fixture.ts";
import { setUp, statuses, taskOf } from "../run.fixture.ts";

/** A helper that notes each start in a file named after its stage. */
const moduleOf = (body) => `import * as fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
export default async ({ context }) => {
	const at = (name) => context.cwd + "/" + name;
	const until = async (name) => { while (!fs.existsSync(at(name))) await sleep(5); };
	fs.appendFileSync(at(context.stageId), "x");
	${body}
};`;

/** Each helper is `[body, stage fields]`. They run side by side unless they name `after`. */
function withHelpers(helpers, host) {
	const entries = Object.entries(helpers);
	const stages = entries.map(([id, [, more]]) => ({
		id,
		support: { uses: `./${id}.mjs` },
		after: [],
		...more,
	}));
	const files = Object.fromEntries(entries.map(([id, [body]]) => [`./${id}.mjs`, moduleOf(body)]));
	const flow = setUp(spec(stages), {}, { files, host });
	return { ...flow, starts: (id) => readFileSync(flow.path(id), "utf8").length };
}

const DIE = 'process.kill(process.pid, "SIGKILL"); await sleep(1e6);';

it("fails only the helper that exits, throws from a timer or leaves a rejection", async () => {
	const flow = withHelpers({
		bystander: ['await until("go");'],
		exits: ["process.exit(3);"],
		timer: ["setTimeout(() => null.x); await sleep(1e6);"],
		rejects: ['Promise.reject(new Error("No such row."));'],
	});
	const { runId, done } = await flow.start();
	const failed = () => flow.engine.runs.view(runId).tasks.filter(({ error }) => error);
	await expect.poll(failed).toHaveLength(3);
	writeFileSync(flow.path("go"), "");
	const { view } = await done;
	expect(Object.fromEntries(view.tasks.map(({ group, error }) => [group, error?.message]))).toEqual(
		{
			bystander: undefined,
			exits: "./exits.mjs: it exited with 3, without a result.",
			timer: expect.stringMatching(/^\.\/timer\.mjs:7: Cannot read/),
			rejects: "./rejects.mjs: No such row.",
		},
	);
	expect(["bystander", "exits", "timer", "rejects"].map(flow.starts)).toEqual([1, 1, 1, 1]);
});

it("runs helpers that died together again, apart, and fails the one that dies alone", async () => {
	const flow = withHelpers({
		bystander: ['if (fs.readFileSync(at("bystander")).length === 1) await sleep(1e6);'],
		fatal: [`await until("bystander"); ${DIE}`],
	});
	const view = await flow.run();
	expect(statuses(view)).toEqual({ "bystander.main": "completed", "fatal.main": "failed" });
	expect(taskOf(view, "fatal.main").error.message).toContain("its process was ended by SIGKILL");
	expect(["bystander", "fatal"].map(flow.starts)).toEqual([2, 2]);
});

it("does not repeat a helper that had the process to itself when it died", async () => {
	const flow = withHelpers({ first: [""], fatal: [DIE, { after: "first" }] });
	expect(taskOf(await flow.run(), "fatal.main").statusDetail).toBe("support_failed");
	expect(flow.starts("fatal")).toBe(1);
});

it("replays a controller that died with the process, and asks no agent twice", async () => {
	const flow = setUpController(
		`await ask("a"); await ask("b"); await ask("c"); return { summary: "Whole." };`,
		{
			stage: { after: [] },
			before: [{ id: "fatal", support: { uses: "./fatal.mjs" } }],
			files: { "./fatal.mjs": moduleOf(`await until("asked"); ${DIE}`) },
			script: {
				async "d.b"() {
					writeFileSync(flow.path("asked"), "");
					await expect.poll(() => readFileSync(flow.path("fatal"), "utf8")).toBe("xx");
					return {};
				},
			},
		},
	);
	expect(statuses(await flow.run())).toMatchObject({
		"fatal.main": "failed",
		"d.controller": "completed",
	});
	expect(flow.asked()).toEqual(["d.a", "d.b", "d.c"]);
});

it("blames no later helper for what an earlier one left running", async () => {
	const warnings = [];
	const flow = withHelpers(
		{
			first: ['until("second").then(() => { throw new Error("Late."); });'],
			second: ['await until("go");', { after: "first" }],
		},
		{ onWarning: (message) => warnings.push(message) },
	);
	const { done } = await flow.start();
	await expect.poll(() => warnings.join()).toContain("./first.mjs, after it had returned: Late.");
	writeFileSync(flow.path("go"), "");
	expect((await done).view.status).toBe("completed");
});

it("aborts a helper's signal on a stop, and lets it clean up", async () => {
	const flow = withHelpers({
		h: [
			`const aborted = new Promise((resolve) => context.signal.addEventListener("abort", resolve));
			fs.writeFileSync(at("listening"), "");
			await aborted;
			await fs.promises.writeFile(at("cleaned"), "");`,
		],
	});
	const { runId, done } = await flow.start();
	await expect.poll(() => existsSync(flow.path("listening"))).toBe(true);
	await flow.engine.stop(runId);
	await done;
	expect(existsSync(flow.path("cleaned"))).toBe(true);
});

it("keeps what a helper prints in its logs, and gives it a refused update's code", async () => {
	const flow = withHelpers({
		h: [
			`console.log("Built %d", 3); process.stderr.write(Buffer.from("é"));
			return { code: await context.publishUpdate({}).catch((error) => error.code) };`,
		],
	});
	const { runId, finalOutput } = await flow.run();
	expect(finalOutput.code).toBe("invalid_update");
	expect(flow.engine.runs.task(runId, "h.main").artifacts).toMatchObject({
		"output.log": "Built 3\n",
		"stderr.log": "é",
	});
});

it("finds a thread for each of many helpers that wait for one another", async () => {
	const ids = ["a", "b", "c", "d", "e"];
	const body = `for (const id of ${JSON.stringify(ids)}) await until(id);`;
	const flow = withHelpers(Object.fromEntries(ids.map((id) => [id, [body]])));
	expect((await flow.run()).status).toBe("completed");
});
