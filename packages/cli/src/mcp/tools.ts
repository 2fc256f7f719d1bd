import type { JsonObject, JsonValue, RunView } from "@piw/engine";
import { answerTyped, type Operations, readStart } from "@piw/host/internal";
import { renderDigest, renderRuns, safeLine } from "@piw/views";
import { renderResultPage } from "@piw/views/internal";
import * as v from "valibot";
import { type Watcher, watchRun } from "./watch.ts";

export interface ToolCall extends Watcher {
	operations: Operations;
}

interface Tool {
	description: string;
	input: v.GenericSchema;
	readOnly?: true;
	call(fields: Record<string, unknown>, call: ToolCall): Promise<string>;
}

type Started = Awaited<ReturnType<Operations["start"]>>;
type Steered = Awaited<ReturnType<Operations["steer"]>>;

const RECENT_RUNS = 10;
/** Under the minute after which most clients give a call up. */
const DEFAULT_WAIT_SECONDS = 50;

function tool<Entries extends v.ObjectEntries>(
	about: Pick<Tool, "description" | "readOnly">,
	entries: Entries,
	run: (
		fields: v.InferOutput<v.ObjectSchema<Entries, undefined>>,
		call: ToolCall,
	) => Promise<string>,
): Tool {
	const input = v.strictObject(entries);
	return {
		...about,
		input,
		async call(given, call) {
			// Some models send every field, with null for those that they mean to leave out.
			const fields = Object.fromEntries(Object.entries(given).filter(([, each]) => each !== null));
			const { success, output, issues } = v.safeParse(input, fields);
			if (success) return run(output, call);
			throw new Error(`${v.summarize(issues)}\nThe fields are ${Object.keys(entries).join(", ")}.`);
		},
	};
}

const text = (description: string) => v.pipe(v.string(), v.description(description));
const json = (description: string) => v.pipe(v.unknown(), v.description(description));
const runId = text('A run\'s id, or "last"');
const task = text("A task's key, label or item");

const digest = (view: RunView): string => renderDigest(view, { commandPrefix: "piw" });

/** An answered checkpoint ends a run and starts another, which is the one that a client means. */
function latest(operations: Operations, run: string): RunView {
	const view = operations.status({ run });
	return view.continuedBy ? latest(operations, view.continuedBy) : view;
}

/** Waits until a supervisor has the run. */
async function handedOver(started: Started): Promise<string> {
	const view = "done" in started ? await started.done : started.view;
	return (
		digest(view) + (view.status === "running" ? "\nIt runs in the background. Call watch." : "")
	);
}

async function steered({ text, view, started }: Steered): Promise<string> {
	return `${text}\n${started ? await handedOver(started) : digest(view)}`.trimStart();
}

/** A graph's step gives its output bare. Other tasks store theirs beside piw's own notes. */
function answerOf({ stepwise }: RunView, output: JsonValue | undefined): unknown {
	const { value, control, analysis, refs } = stepwise ? {} : Object(output);
	if (value !== undefined) return value;
	return control === undefined ? output : { control, analysis, refs };
}

export const TOOLS: Record<string, Tool> = {
	list: tool(
		{ description: "List the saved workflows and the latest runs.", readOnly: true },
		{},
		async (_fields, { operations }) => {
			const all = await operations.listWorkflows();
			const workflows = all
				.filter(({ hiddenBy }) => !hiddenBy)
				.map(({ name, kind, description }) =>
					safeLine(`- ${name} (${kind})${description ? `: ${description}` : ""}`, 300),
				);
			const runs = renderRuns(operations.listRuns().slice(0, RECENT_RUNS), {
				commandPrefix: "piw",
			});
			return ["Workflows:", ...workflows, "", "Runs:", runs].join("\n");
		},
	),

	start: tool(
		{
			description: [
				"Start a saved workflow with a concrete task, or write a JavaScript script:",
				"export const meta = {name, description}, then a body that returns JSON.",
				"await agent(prompt, {label?, phase?, schema?, isolation?: 'worktree'}) gives text, the schema's object, or null on failure. Agents see only their prompt.",
				"parallel([() => …]), pipeline(items, ...stageFns), log(text), args. No imports, files, clock or random.",
				"It returns at once. The run pauses at its budget, which only the user can raise.",
			].join("\n"),
		},
		{
			workflow: v.optional(text("A name or a path")),
			task: v.optional(text("The user's task, complete in itself")),
			script: v.optional(text("The source of a script")),
			args: v.optional(json("The JSON input")),
			resumeFromRunId: v.optional(
				text("With an edited script: the run whose unchanged calls to reuse"),
			),
			budgetUsd: v.optional(v.pipe(v.number(), v.minValue(0))),
		},
		async (fields, { operations }) => handedOver(await readStart(fields as JsonObject)(operations)),
	),

	watch: tool(
		{
			description:
				"Wait until a run stops or has a new question, and give its status with the start of its result. If it still runs after waitSeconds, call again.",
			readOnly: true,
		},
		{
			runId,
			waitSeconds: v.optional(
				v.pipe(v.number(), v.minValue(0), v.maxValue(86_400)),
				DEFAULT_WAIT_SECONDS,
			),
		},
		async ({ runId: ref, waitSeconds }, call) => {
			let run = ref;
			const look = (): RunView => {
				const view = latest(call.operations, run);
				run = view.runId;
				return view;
			};
			return digest(await watchRun(look, waitSeconds * 1000, call));
		},
	),

	result: tool(
		{ description: "Read a run's whole result, or one task's, a page at a time.", readOnly: true },
		{
			runId,
			task: v.optional(task),
			offset: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0)), 0),
		},
		async ({ runId: run, task, offset }, { operations }) => {
			const view = latest(operations, run);
			const detail = task ? operations.readTask({ run: view.runId, task }) : undefined;
			const { status } = detail ?? view;
			const result = detail ? answerOf(view, detail.output) : view.finalOutput;
			const why = detail ? detail.error?.message : view.reason?.message;
			return renderResultPage({ result, status, why }, offset);
		},
	),

	steer: tool(
		{
			description:
				"Send a message to a task's agent, or to every task of a group. A finished task goes on in a rerun.",
		},
		{ runId, task, message: v.string() },
		async ({ runId, task, message }, { operations }) => {
			const run = latest(operations, runId).runId;
			return steered(await operations.steer({ run, task, message }));
		},
	),

	answer: tool(
		{
			description:
				"Pass on the user's answer to a run's question or checkpoint. A guard's confirmation and a human decision take only the user's own piw answer.",
		},
		{ runId, task: v.optional(task), answer: json("Text or JSON") },
		async ({ runId: run, task, answer }, { operations }) => {
			return steered(await answerTyped(operations, { run, task, value: answer as JsonValue }));
		},
	),

	control: tool(
		{
			description:
				"Pause, stop, resume or cancel a run, or skip or retry one of its tasks. Only cancel is final.",
		},
		{
			runId,
			action: v.picklist(["pause", "stop", "resume", "cancel", "skip", "retry"]),
			task: v.optional(task),
		},
		async ({ runId, action, task }, { operations }) => {
			const run = latest(operations, runId).runId;
			if (action === "skip" || action === "retry") {
				if (!task) throw new Error(`${action} needs a task.`);
				return steered(await operations[action]({ run, task }));
			}
			if (task) throw new Error(`${action} is for a whole run, and takes no task.`);
			if (action === "resume") return handedOver(await operations.resume({ run }));
			return digest(await operations[action]({ run }));
		},
	),
};
