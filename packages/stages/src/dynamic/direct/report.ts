import { join } from "node:path";
import type { JsonValue, Task } from "@piw/engine/internal";
import type { StageTaskOutput } from "@piw/tasks/internal";
import type { StageRun } from "../../steps/stage-run.ts";
import { locatorsIn } from "./citations.ts";

/** A report is read in a terminal too. */
const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]/gu;

function list(heading: string, items: JsonValue | undefined): string[] {
	const line = (item: JsonValue): string => {
		const [words = JSON.stringify(item)] = locatorsIn([item]);
		return `- ${words.replaceAll(/\s+/g, " ")}`;
	};
	return Array.isArray(items) && items.length > 0
		? [`## ${heading}`, items.map(line).join("\n")]
		: [];
}

/** Saves a direct run's answer as Markdown, and names the file in the answer's control. */
export async function withReport(
	run: Pick<StageRun, "context" | "folder">,
	task: Task,
	output: StageTaskOutput,
): Promise<StageTaskOutput> {
	const { analysis, control, refs } = output;
	const name = `files/${task.key}.md`;
	const parts = [analysis, ...list("Caveats", control.caveats), ...list("Sources", refs)];
	await run.context.saveDocument(
		name,
		`${parts.join("\n\n").replaceAll(CONTROL_CHARACTERS, "")}\n`,
	);
	return { ...output, control: { ...control, reportPath: join(run.folder ?? "", name) } };
}
