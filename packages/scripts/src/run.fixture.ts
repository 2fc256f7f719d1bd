import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createScriptedWorker, WorkflowEngine } from "@piw/engine";
import { onTestFinished } from "vitest";
import { scriptProgram, storedScriptProgram } from "./program.ts";
import { parseScript } from "./source/script.ts";

export const script = (body, file = "w.js") =>
	parseScript(`export const meta = { name: "w", description: "" }; ${body}`, file);

/** An engine whose model is `reply`, which gets the script's own prompt. `saved` are scripts by name. */
export function useRuns(reply = (prompt, _request) => `re:${prompt}`, saved = {}) {
	const cwd = realpathSync(mkdtempSync(join(tmpdir(), "piw-script-")));
	const asked = [];
	const logged = [];
	const worker = createScriptedWorker((request) => {
		const [prompt] = request.text.split("\n");
		asked.push(prompt);
		return reply(prompt, request);
	});
	const engine = new WorkflowEngine({ storePath: ":memory:", cwd, worker });
	onTestFinished(async () => {
		await engine.close();
		rmSync(cwd, { recursive: true });
	});
	const host = {
		runs: engine.runs,
		agents: { cwd },
		onLog: (line) => logged.push(line),
		load: async (name) =>
			saved[name] ? script(saved[name], `${name}.js`) : Promise.reject(new Error(`no ${name}`)),
	};
	const start = (body, { args, ...options } = {}) => {
		const total = options.budget?.tokens ?? null;
		const snapshot = { script: script(body), total, follows: options.rerun?.runId };
		return engine.start(scriptProgram(snapshot, host), args === undefined ? {} : { args }, options);
	};
	const reopen = (runId, options) => engine.resume(runId, storedScriptProgram("w", host), options);
	const viewOf = async (handle) => (await (await handle).done).view;
	return {
		...{ cwd, engine, worker, asked, logged, start, reopen },
		run: (body, options) => viewOf(start(body, options)),
		resume: (runId, options) => viewOf(reopen(runId, options)),
	};
}
