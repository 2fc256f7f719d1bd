import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { WorkflowEngine, type WorkflowEngineOptions } from "@piw/engine/internal";
import { onTestFinished } from "vitest";

/** A scratch project. Each `open` is a new engine on the same store, as after a restart. */
export function useProject(files: Record<string, string | Uint8Array> = {}) {
	const root = realpathSync(mkdtempSync(join(tmpdir(), "piw-workflows-")));
	const cwd = join(root, "mon projét");
	const engines: WorkflowEngine[] = [];
	const path = (name: string) => join(cwd, name);
	const write = (name: string, content: string | Uint8Array) => {
		mkdirSync(dirname(path(name)), { recursive: true });
		writeFileSync(path(name), content);
	};
	mkdirSync(cwd);
	for (const [name, content] of Object.entries(files)) write(name, content);
	onTestFinished(async () => {
		for (const engine of engines) await engine.close();
		rmSync(root, { recursive: true, force: true });
	});
	const open = (options: WorkflowEngineOptions = {}) => {
		const engine = new WorkflowEngine({ cwd, storePath: join(root, "state.sqlite"), ...options });
		engines.push(engine);
		return engine;
	};
	return { cwd, path, write, open };
}

export const messagesOf = (engine: WorkflowEngine, runId: string) =>
	engine.outbox.forRun(runId).map(({ kind, message }) => ({ kind, message }));
