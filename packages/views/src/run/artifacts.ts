import type { TaskDetail } from "@piw/engine";

type Artifact = [name: string, text: string];

const PROMPTS = ["task.md", "prompt.md", "system-prompt.md"];
const FIRST = ["analysis.md", "control.json", "refs.json"];

export function promptsOf({ artifacts }: TaskDetail): Artifact[] {
	return PROMPTS.flatMap((name): Artifact[] => (artifacts[name] ? [[name, artifacts[name]]] : []));
}

/** What a task produced, the part written for people first. Empty artifacts are left out. */
export function outputsOf({ artifacts, output }: TaskDetail): Artifact[] {
	const rank = (name: string): number =>
		FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length;
	const files = Object.entries(artifacts)
		.filter(([name, text]) => !PROMPTS.includes(name) && text.trim() !== "")
		.sort(([a], [b]) => rank(a) - rank(b));
	if (output === undefined || output === null || artifacts["control.json"]) return files;
	const value: Artifact = [
		"output",
		typeof output === "string" ? output : JSON.stringify(output, null, 2),
	];
	return files.toSpliced(artifacts["analysis.md"]?.trim() ? 1 : 0, 0, value);
}
