import {
	type Budget,
	isJsonObject,
	type JsonValue,
	QUESTION,
	type Question,
	type RunSummary,
	WorkflowError,
} from "@piw/engine/internal";
import { safeLine } from "@piw/views";
import { requireWithin } from "../project/budget.ts";
import type { Context } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { refuseUntrusted } from "../project/origin.ts";
import { answerCheckpoint, dueAt } from "./continue.ts";
import { type RunRef, selectRun } from "./runs.ts";
import { locateTask, rootOf, type Steered, setGoing, speakerOf } from "./steering.ts";

const MAX_LISTED = 8;

/** `task` names the task that asks, or is the id of its question. */
type QuestionRef = RunRef & { task?: string };

function selectAsking(context: Context, ref: RunRef): string {
	const { runs } = context.project.engine;
	const asks = ({ runId, status }: RunSummary): boolean =>
		status === "waiting" || runs.questions(runId).length > 0;
	return selectRun(context, ref, ["waiting", "running", "blocked", "paused", "interrupted"], asks);
}

/** Whether the run waits at a graph's checkpoint, whose answer is JSON and not a question's text. */
export function isAtCheckpoint(context: Context, ref: QuestionRef): boolean {
	const run = context.project.engine.runs.summary(selectAsking(context, ref));
	return ref.task === undefined && (run.status === "waiting" || run.continuedBy !== undefined);
}

function selectQuestion({ project }: Context, runId: string, name: string | undefined): Question {
	const { runs } = project.engine;
	const all = runs.questions(runId);
	let fitting = all;
	if (name !== undefined && /^q-[\da-f]{12}$/.test(name)) {
		fitting = all.filter(({ id }) => id === name);
	} else if (name !== undefined) {
		const asking = all.filter(({ task }) => task === name);
		const { runId: within, task } = asking.length > 0 ? {} : locateTask(runs, runId, name);
		fitting = task ? all.filter((one) => one.runId === within && one.task === task.key) : asking;
	}
	const [only] = fitting;
	if (only && fitting.length === 1) return only;
	if (!only) {
		const who = name === undefined ? `Run ${runId}` : `"${safeLine(name, 80)}"`;
		throw new WorkflowError("wrong_status", `${who} is not waiting for an answer.`);
	}
	const rows = fitting
		.slice(0, MAX_LISTED)
		.map(
			({ id, task, label = task, text }) =>
				`\n  ${id}  ${safeLine(label, 60)}: ${safeLine(text, 80)}`,
		);
	throw usageError(`${fitting.length} questions are open. Say which with --task:${rows.join("")}`);
}

function textOf(value: JsonValue): string {
	const given =
		isJsonObject(value) && Object.keys(value).join() === "answer" ? value.answer : value;
	return typeof given === "string" ? given : JSON.stringify(given);
}

/** Answers a task's question or a graph's checkpoint, and goes on with a run that stopped for it. */
export async function answer(
	context: Context,
	{ value, budget, ...ref }: QuestionRef & { value: JsonValue; budget?: Budget },
): Promise<Steered> {
	const { project } = context;
	const { engine } = project;
	const runId = selectAsking(context, ref);
	if (isAtCheckpoint(context, { ...ref, run: runId })) {
		const started = await answerCheckpoint(context, { run: runId, value, budget });
		return { view: started.view, text: "", started, occasion: "answer" };
	}
	const question = selectQuestion(context, runId, ref.task);
	const rootId = rootOf(engine.runs, runId).runId;
	refuseUntrusted(project, rootId);
	if (budget)
		await requireWithin(context, budget, engine.runs.view(rootId).budget, `resume ${rootId}`);
	const { text } = await engine.reply(runId, question.id, textOf(value), {
		by: speakerOf(context),
	});
	const root = engine.runs.summary(rootId);
	const isDue = root.reason?.code === QUESTION || dueAt(project, root) === 0;
	const started = isDue ? await setGoing(context, rootId, budget && { budget }) : undefined;
	if (budget && !started) context.log("The budget is as it was, since the run was not resumed.");
	const when = started || root.status === "running" ? "" : " It reads that when the run goes on.";
	const said = `Answered ${safeLine(question.label ?? question.task)} with "${safeLine(text, 80)}".${when}`;
	return { view: engine.runs.view(rootId), text: said, started, occasion: "resume" };
}
