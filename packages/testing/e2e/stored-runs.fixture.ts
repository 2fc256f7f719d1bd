import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { callTool, useSandbox } from "../src/index.ts";
import { taskOf } from "./cli.fixture.ts";

/** Each archive here is a project as a released piw left it, and what that piw said of its runs. */
export const ARCHIVES = fileURLToPath(new URL("stored-runs/", import.meta.url));

export const OLD_STORE = ".pi/workflows/.state/state.sqlite";

/** A sandbox whose project is an archive's, far from where that was written. */
export async function useArchive(archive) {
	const box = await useSandbox({ script: answer });
	await box.run(["tar", "-xzf", join(ARCHIVES, archive)]);
	const read = (name) => readFileSync(join(box.project, name), "utf8");
	return { ...box, read, expected: JSON.parse(read("expected.json")) };
}

export function answer(request) {
	if (request.toolResults.length > 0) return "Done.";
	if (request.prompt.includes("List the files.")) return callTool("ls", {});
	if (request.prompt.includes("Say something.")) return "Something.";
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
