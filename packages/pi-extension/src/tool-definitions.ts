// Every request to the model carries this text, so each word here is paid for again and again.

export const WORKFLOW_ACTIONS = {
	list: ["offset"],
	start: ["workflow", "task", "input"],
	status: ["runId", "offset"],
	result: ["runId", "offset"],
	pause: ["runId"],
	resume: ["runId"],
	cancel: ["runId"],
	answer: ["input", "runId", "task"],
	steer: ["task", "message", "runId"],
	skip: ["task", "runId"],
	retry: ["task", "message", "runId"],
	update: ["step", "attempt", "update"],
	submit: ["step", "attempt", "output"],
} as const;

const task = { type: "string", description: "The user's concrete task, complete in itself" };

export const TOOL_DEFINITIONS = [
	{
		name: "workflow",
		label: "Workflow",
		description: [
			"Work on a workflow step, or control runs. Pass only the fields of the action:",
			"update {step, attempt, update}: report observed progress. The step stays open.",
			"submit {step, attempt, output}: finish the step. Copy step and attempt from its message.",
			"list {offset?}. start {workflow, task?, input?}: only when the user asks.",
			"status, result {runId?, offset?}; pause, resume, cancel {runId?}: the default is this conversation's latest run.",
			"answer {input, runId?, task?}: answer a checkpoint or a task's question. Human decisions and guards' questions are for the user alone.",
			"steer {task, message, runId?}: tell a task or stage something; a finished task goes on. skip {task, runId?}. retry {task, message?, runId?}: start it afresh.",
		].join("\n"),
		// Flat, because several providers refuse a union at the root.
		parameters: {
			type: "object",
			properties: {
				action: { type: "string", enum: Object.keys(WORKFLOW_ACTIONS) },
				step: { type: "string" },
				attempt: { type: "string" },
				update: { description: "{type, key, data}" },
				output: { description: "The step's result" },
				workflow: { type: "string" },
				task: { type: "string" },
				input: { description: "Any JSON" },
				message: { type: "string" },
				runId: { type: "string" },
				offset: { type: "integer", minimum: 0 },
			},
			required: ["action"],
		},
	},
	{
		name: "workflow_list",
		label: "List workflows",
		description: "List the available workflows, if the user wants to see them or has you choose.",
		parameters: { type: "object", properties: { offset: { type: "integer", minimum: 0 } } },
	},
	{
		name: "workflow_run",
		label: "Run workflow",
		description: [
			"Start a workflow, only when the user explicitly asks for one. Give a name and a concrete task, or write a JavaScript script:",
			"export const meta = {name, description}, then a body that returns JSON.",
			"await agent(prompt, {label?, phase?, schema?, isolation?: 'worktree', gate?: a command that must pass, resume?: an earlier label}) gives text, the schema's object, or null on failure. Agents see only their prompt.",
			"parallel([() => …]), pipeline(items, ...stageFns), shell(cmd) gives {ok, output}, workflow(name, args), args. No imports, files, clock or random.",
			"The result arrives later as a message: do not poll.",
		].join("\n"),
		parameters: {
			type: "object",
			properties: {
				workflow: { type: "string", description: "Name or path" },
				task,
				input: { description: "Its JSON input, if any" },
				script: { type: "string" },
				scriptPath: { type: "string" },
				name: { type: "string", description: "A saved script" },
				args: { description: "Any JSON" },
				resumeFromRunId: { type: "string", description: "Reuse its unchanged calls" },
				budgetUsd: { type: "number" },
			},
		},
	},
	{
		name: "workflow_dynamic",
		label: "Dynamic workflow",
		description:
			"Start a run that plans its own agents, only when the user explicitly asks for a dynamic workflow and gives a concrete task. The result arrives later as a message: do not poll.",
		parameters: { type: "object", properties: { task }, required: ["task"] },
	},
] as const;

export type ToolName = (typeof TOOL_DEFINITIONS)[number]["name"];
