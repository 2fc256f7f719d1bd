import { existsSync, rmSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { callTool, waitFor } from "../src/index.ts";
import { taskOf } from "./cli.fixture.ts";

/** Each archive here is a project as a released piw left it, and what that piw said of its runs. */
export const ARCHIVES = fileURLToPath(new URL("stored-runs/", import.meta.url));

/** A run goes on only where it began, so every archive is written at this path. */
export const PROJECT = "/tmp/piw-stored-runs";

/** Makes the path lead to a scratch project, once no other checkout is using it. */
export function occupyProject(target) {
	return waitFor(() => {
		if (existsSync(PROJECT)) return undefined;
		rmSync(PROJECT, { force: true });
		symlinkSync(target, PROJECT);
		return () => rmSync(PROJECT);
	});
}

export function answer(request) {
	if (request.toolResults.length > 0) return "Done.";
	const step = /"step": ?"(\w+)", ?"attempt": ?"([\w-]+)"/.exec(request.prompt);
	if (step) {
		return callTool("workflow", { action: "submit", step: step[1], attempt: step[2], output: 7 });
	}
	const key = taskOf(request);
	const control = {
		schema: "stage-control-v1",
		digest: `The answer of ${key}.`,
		items: [{ id: "a" }, { id: "b" }, { id: "c" }],
		done: key.includes("r02"),
		...(key === "report.main" && { summary: "One bug.", nextSteps: [] }),
	};
	return `<control>${JSON.stringify(control)}</control><analysis>Café ☕</analysis><refs>[]</refs>`;
}
