// A stage workflow that plans, fans out and gathers, with the answers of a model that runs it.

export const FAN_OUT_SPEC = ".pi/workflows/fan/spec.json";
export const GATHERED = "All items are done.";

const stages = [
	{ id: "plan", type: "single", prompt: "List the items." },
	{
		id: "work",
		type: "foreach",
		from: { source: "plan", path: "$.items" },
		each: { prompt: `Work on \${item}.` },
	},
	{ id: "gather", type: "reduce", from: "work", prompt: "Sum up the results." },
];

export const FAN_OUT_FILES = {
	".pi/agents/scout.md": "---\ntools: read\nreadOnly: true\n---\nYou read files.",
	[FAN_OUT_SPEC]: JSON.stringify({ schemaVersion: 1, name: "fan", artifactGraph: { stages } }),
};

function answer(control: object): string {
	const json = JSON.stringify({ schema: "stage-control-v1", digest: "Done.", ...control });
	return `<control>${json}</control><analysis>Nothing to add.</analysis><refs>[]</refs>`;
}

const ITEM_ANSWER = answer({});

/** Returns a function from a prompt to its answer. */
export function fanOutAnswers(size: number): (prompt: string) => string {
	const plan = answer({ items: Array.from({ length: size }, (_, index) => ({ id: `i${index}` })) });
	const gathered = answer({ digest: GATHERED });
	return (prompt) => {
		if (prompt.includes("of stage work.")) return ITEM_ANSWER;
		return prompt.includes("of stage plan.") ? plan : gathered;
	};
}
