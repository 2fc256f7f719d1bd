import { execSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createScriptedWorker, WorkflowEngine } from "@piw/engine";
import { onTestFinished } from "vitest";
import { scriptProgram, storedScriptProgram } from "./plan/script-plan.ts";
import { previewScriptRun } from "./preview.ts";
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
		for (const folder of [cwd, host.worktreesDir]) rmSync(folder, { recursive: true, force: true });
	});
	const host = {
		runs: engine.runs,
		agents: { cwd },
		worktreesDir: `${cwd}-worktrees`,
		onLog: (line) => logged.push(line),
		async find(name) {
			if (!saved[name]) throw new Error(`no ${name}`);
			return { script: script(saved[name], `${name}.js`) };
		},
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
		sh: (line) => execSync(line, { cwd, encoding: "utf8" }),
		preview: (runId, body) =>
			previewScriptRun(host, runId, {
				worker,
				rerun: body && { snapshot: { script: script(body), total: null, follows: runId } },
			}),
		run: (body, options) => viewOf(start(body, options)),
		resume: (runId, options) => viewOf(reopen(runId, options)),
	};
}
