/** What an editor needs to complete a script's globals. */
export const GLOBAL_TYPES = `interface CallOptions {
	/** The task's name in the status and on the board, and for \`resume\` and \`from\`. */
	label?: string;
	/** Its group, in place of the latest \`phase()\`. */
	phase?: string;
	/** It works in a checkout of its own. An agent's changes there are kept. */
	isolation?: "worktree";
	/** It works in a checkout that has the changes of the calls with these labels. */
	from?: string[];
	/** The label that its runner must have. With "local", it stays on this machine. */
	runsOn?: string;
}

interface ShellOptions extends CallOptions {
	cwd?: string;
	/** The default is 30 minutes. */
	timeoutMs?: number;
	progress?: "fraction" | "percent" | "ndjson";
	/** Reads \`passed\` and \`failures\` from the output. */
	tests?: boolean;
	/** With false, a command that is not ok fails the call. */
	allowFailure?: boolean;
	keepChanges?: boolean;
	reuse?: boolean;
	maxOutputChars?: number;
}

interface ShellResult {
	ok: boolean;
	exitCode: number;
	output: string;
	truncated?: true;
	passed?: number;
	failures?: { name: string; detail: string }[];
	changedFiles?: string[];
	/** The labels in \`from\` whose changes conflict with earlier ones. */
	leftOut?: string[];
	outdatedDependencies?: string[];
	dryRun?: true;
}

interface AgentOptions extends CallOptions {
	/** A JSON Schema with an object at its root. The call then gives that object. */
	schema?: object;
	/** \`general-purpose\`, \`Explore\`, \`Plan\`, or the name of an agent's file. */
	agentType?: string;
	model?: string;
	/** "max" means "xhigh". */
	effort?: "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
	/** A command that must pass once the agent has finished. A resume sees its last 16,000 characters. */
	gate?: string;
	/**
	 * The label of an earlier call, whose conversation and files this one goes on with. Not with
	 * \`agentType\`, \`model\`, \`effort\`, \`isolation\` or \`runsOn\`.
	 */
	resume?: string;
	/** More for the prompt. A rerun reuses the call whatever this says. */
	hint?: string;
	/** Shows the agent the changes that it starts from. */
	diff?: boolean;
}

/** Runs one agent. Gives null if it failed. */
declare function agent(prompt: string, options: AgentOptions & { schema: object }): Promise<any>;
declare function agent(prompt: string, options?: AgentOptions): Promise<string | null>;
/** Runs a command in the sandbox. Gives null if it could not run to its end. */
declare function shell(command: string, options?: ShellOptions): Promise<ShellResult | null>;
/** Waits for a person's answer. \`--yes\` gives the first choice. */
declare function checkpoint(
	question: string,
	options?: { label?: string; phase?: string; choices?: string[]; allowOther?: boolean },
): Promise<string | null>;
/** Calls each function, and waits for all. One that throws gives null. */
declare function parallel<T>(thunks: (() => T)[]): Promise<(Awaited<T> | null)[]>;
/** Takes each item through the stages, without waiting for the other items. */
declare function pipeline<T>(
	items: T[],
	...stages: ((previous: any, item: T, index: number) => unknown)[]
): Promise<any[]>;
/** Runs a saved workflow within this run, and gives its result. */
declare function workflow(ref: string | { scriptPath: string }, args?: unknown): Promise<any>;
/** Names the group of the calls that follow. */
declare function phase(title: string): void;
declare function log(message: unknown): void;
/** The run's task text, or its JSON input. */
declare const args: any;
/**
 * \`total\` is the \`--budget-tokens\` that the run started with, and \`spent()\` counts output tokens.
 * \`remaining()\` is how many more the budget has room for, which input lowers too.
 */
declare const budget: { total: number | null; spent(): number; remaining(): number };
`;

/** `types` is the path from the script to a file that holds `GLOBAL_TYPES`. */
export function starterScript(name: string, types: string): string {
	return `/// <reference path="${types}" />
export const meta = {
	name: "${name}",
	description: "Finds the files that bear on a question, and studies each.",
	phases: [{ title: "Find" }, { title: "Study" }],
};

const question = args ?? "Where are errors swallowed?";

phase("Find");
const found = await agent(\`List up to five files that bear on this: \${question}\`, {
	label: "find",
	agentType: "Explore",
	schema: {
		type: "object",
		properties: { files: { type: "array", items: { type: "string" } } },
		required: ["files"],
	},
});

phase("Study");
return await pipeline(found?.files ?? [], async (file) => ({
	file,
	answer: await agent(\`Read \${file}, and answer: \${question}\`, { label: file, agentType: "Explore" }),
}));
`;
}
