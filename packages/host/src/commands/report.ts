import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { renderReport, safeText } from "@piw/views";
import { selectRun } from "../operations/runs.ts";
import { resolveTyped, shownPath } from "../project/folders.ts";
import { fileInRunFolder } from "../runs/folder.ts";
import { RUN, textFlag } from "../syntax/flags.ts";
import { type Command, ok } from "./command.ts";

export const report: Command = {
	name: "report",
	summary: "Write a run as one HTML page",
	arguments: [RUN],
	flags: [{ name: "out", value: "FILE", help: "Where to write it, in place of the run's folder" }],
	async run(context) {
		const { project, flags } = context;
		const runId = selectRun(context);
		const html = renderReport(project.engine.runs, runId);
		const out = textFlag(flags, "out");
		const path = out
			? resolveTyped(project.cwd, out)
			: fileInRunFolder(project, runId, "report.html");
		await mkdir(dirname(path), { recursive: true });
		await writeFile(path, html, { mode: 0o600 });
		const warning =
			"It holds private run data, such as prompts and outputs. Read it before you share it.";
		return ok({ runId, path, warning }, safeText(`Wrote ${shownPath(project, path)}\n${warning}`));
	},
};
