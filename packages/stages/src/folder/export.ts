import { readdir, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { type RunReader, WorkflowError } from "@piw/engine";
import { readRun } from "../stored-run.ts";
import { inSlices } from "./mirror.ts";
import { RunFolder } from "./run-folder.ts";
import { readCompiled } from "./snapshot.ts";

async function isFreeFor(path: string, runId: string): Promise<boolean> {
	const entries = await readdir(path).catch(() => []);
	if (entries.length === 0 || basename(path) === runId) return true;
	const record = await readFile(join(path, "run.json"), "utf8").catch(() => "");
	return record.includes(`"runId": "${runId}"`);
}

/** Rebuilds a run's folder from the store. `folder` must be new, empty or this run's. */
export async function exportStageRun(
	runs: RunReader,
	runId: string,
	folder: string,
): Promise<void> {
	const run = readRun(runs, runId);
	const target = new RunFolder(resolve(folder), run, readCompiled(run));
	if (!(await isFreeFor(target.path, runId))) {
		throw new WorkflowError(
			"invalid_input",
			`${target.path} holds other files. Export into a new folder.`,
		);
	}
	target.create();
	await inSlices(run.documentNames(""), (name) => target.writeDocument(name));
	await inSlices(run.tasks(), (task) => target.writeTask(task, { force: true }));
	await target.writeRun();
}
