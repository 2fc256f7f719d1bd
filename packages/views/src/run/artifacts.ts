import type { JsonObject, JsonValue, TaskDetail } from "@piw/engine/internal";

type Artifact = [name: string, text: string];

const PROMPTS = ["task.md", "system-prompt.md"];

export function promptsOf({ artifacts }: Pick<TaskDetail, "artifacts">): Artifact[] {
	return PROMPTS.flatMap((name): Artifact[] => (artifacts[name] ? [[name, artifacts[name]]] : []));
}

/** A stage task's output, which has prose for people beside its control data. */
export function sectionsOf(
	output: JsonValue | undefined,
): (JsonObject & { analysis: string }) | undefined {
	if (typeof output !== "object" || output === null || Array.isArray(output)) return undefined;
	const { analysis } = output;
	return typeof analysis === "string" && "control" in output ? { ...output, analysis } : undefined;
}

const hasText = ([, text]: Artifact): boolean => text.trim() !== "" && text !== "[]";

/** The parts of a task's output, the one written for people first. */
export function resultsOf({ output, status }: TaskDetail): Artifact[] {
	// A task that is being retried still holds the result that it had before.
	const result = status === "completed" ? output : undefined;
	const sections = sectionsOf(result);
	const parts = Object.entries(
		sections ? Object.assign({ analysis: "" }, sections) : { output: result },
	)
		.filter(([, value]) => value !== undefined && value !== null)
		.map(
			([name, value]): Artifact => [
				name,
				typeof value === "string" ? value : JSON.stringify(value, null, 2),
			],
		);
	return parts.filter(hasText);
}

/** A task's output, then its logs and other files. */
export function outputsOf(task: TaskDetail): Artifact[] {
	const files = Object.entries(task.artifacts).filter(([name]) => !PROMPTS.includes(name));
	return [...resultsOf(task), ...files.filter(hasText)];
}
