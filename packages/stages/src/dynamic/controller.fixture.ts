import { readFileSync } from "node:fs";
import { vi } from "vitest";
import { spec } from "../project.fixture.ts";
import { setUp } from "../run.fixture.ts";

export const dynamicStage = (dynamic = {}, more = {}) => ({
	id: "d",
	type: "dynamic",
	dynamic: { uses: "./controller.mjs", ...dynamic },
	...more,
});

/** A controller whose body is `body`. `ask(id)` requests an agent, and `file(name)` reads the project. */
export const controller = (body) => `
	import * as fs from "node:fs";
	export default async (ctx) => {
		const ask = (id, more) => ctx.agent({ id, prompt: "Do " + id + ".", ...more });
		const file = (name) => fs.readFileSync(ctx.task + "/" + name, "utf8");
		${body}
	};`;

/** A scripted reply that comes only after the model was asked about another task. */
export async function onceAsked(flow, key) {
	await vi.waitUntil(() => flow.asked().includes(key), { timeout: 20_000, interval: 5 });
	return {};
}

/** A workflow around one dynamic stage, `d`. Its task text is the project's path. */
export function setUpController(body, options = {}) {
	const { dynamic, script, files, host, before = [], after = [], top, stage } = options;
	const flow = setUp(spec([...before, dynamicStage(dynamic, stage), ...after], top), script, {
		files: { "./controller.mjs": controller(body), ...files },
		host: { runsDir: ".pi/workflows", ...host },
	});
	const read = ({ runId }, name) =>
		readFileSync(flow.path(`.pi/workflows/${runId}/${name}`), "utf8");
	return {
		...flow,
		read,
		lines: (view, name) =>
			read(view, name)
				.split("\n")
				.filter(Boolean)
				.map((line) => JSON.parse(line)),
		run: (runOptions, input) => flow.run(runOptions, { task: flow.cwd, ...input }),
		/** Starts a run, and stops it once `isTime` holds. */
		async interrupt(isTime) {
			const handle = await flow.start({}, { task: flow.cwd });
			await vi.waitUntil(() => isTime(handle.runId), { timeout: 20_000, interval: 5 });
			await flow.engine.stop(handle.runId);
			return (await handle.done).view;
		},
	};
}
