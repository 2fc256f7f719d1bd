import { join } from "node:path";
import type { JsonValue, Task } from "@piw/engine";
import type { StageTaskOutput } from "../../plan/result.ts";
import type { StageRun } from "../../plan/stage-run.ts";

function list(heading: string, items: JsonValue | undefined): string[] {
	const line = (item: JsonValue): string => {
		const { url, path } = (item ?? {}) as { url?: string; path?: string };
		return `- ${(typeof item === "string" ? item : String(url ?? path ?? JSON.stringify(item))).replaceAll(/\s+/g, " ")}`;
	};
	return Array.isArray(items) && items.length > 0
		? [`## ${heading}`, items.map(line).join("\n")]
		: [];
}

/** Saves a direct run's answer as Markdown, and names the file in the answer's control. */
export async function withReport(
	run: StageRun,
	task: Task,
	output: StageTaskOutput,
): Promise<StageTaskOutput> {
	const { analysis, control, refs } = output;
	const name = `files/${task.key}.md`;
	const parts = [analysis, ...list("Caveats", control.caveats), ...list("Sources", refs)];
	await run.context.saveDocument(name, `${parts.join("\n\n")}\n`);
	return { ...output, control: { ...control, reportPath: join(run.folder ?? "", name) } };
}
