import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { RunReader } from "@piw/engine";
import { safeText } from "@piw/views";
import { selectRun } from "../operations/runs.ts";
import { usageError } from "../project/errors.ts";
import { resolveTyped, shownPath } from "../project/folders.ts";
import { runFolderOf } from "../runs/folder.ts";
import { RUN, textFlag } from "../syntax/flags.ts";
import { type Command, ok } from "./command.ts";

async function isFreeFor(folder: string, runId: string): Promise<boolean> {
	if ((await readdir(folder).catch(() => [])).length === 0) return true;
	const record = await readFile(join(folder, "run.json"), "utf8").catch(() => "");
	return record.includes(`"runId": "${runId}"`);
}

async function exportGraphRun(runs: RunReader, runId: string, folder: string): Promise<void> {
	const events = runs.events(runId).map((event) => `${JSON.stringify(event)}\n`);
	const files = {
		".gitignore": "*\n",
		"run.json": `${JSON.stringify(runs.view(runId), null, 2)}\n`,
		"state.json": `${JSON.stringify(runs.state(runId), null, 2)}\n`,
		"events.jsonl": events,
	};
	await mkdir(folder, { recursive: true, mode: 0o700 });
	for (const [name, content] of Object.entries(files)) {
		await writeFile(join(folder, name), content, { mode: 0o600 });
	}
}

export const exportRun: Command = {
	name: "export",
	summary: "Write a run's files to a folder",
	arguments: [RUN],
	flags: [{ name: "out", value: "DIR", help: "A new or empty folder, in place of the run's own" }],
	async run(context) {
		const { project, flags } = context;
		const { runs } = project.engine;
		const runId = selectRun(context);
		const out = textFlag(flags, "out");
		const path = out ? resolveTyped(project.cwd, out) : runFolderOf(project, runId);
		if (runs.summary(runId).kind === "stages") {
			await (await import("@piw/stages")).exportStageRun(runs, runId, path);
		} else if (!out || (await isFreeFor(path, runId))) {
			await exportGraphRun(runs, runId, path);
		} else {
			throw usageError(`${path} is not empty. Give --out a new folder.`);
		}
		const text = `Wrote ${shownPath(project, path)}, which holds private run data.`;
		return ok({ runId, path }, safeText(text));
	},
};
