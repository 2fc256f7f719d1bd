import type { JsonValue } from "../json.ts";
import type { RunView } from "../view/run-view.ts";
import type { RunningAttempt } from "./attempt.ts";
import { resumeRun, startRun } from "./launch.ts";
import type { Program } from "./plan.ts";
import { inherited, type Run } from "./run.ts";

/** Drives a child run to its next stop on behalf of a parent's attempt. */
export async function runNested(
	attempt: RunningAttempt,
	key: string,
	program: Program,
	input: JsonValue,
): Promise<RunView> {
	const { run } = attempt;
	if (run.nested.has(key)) throw new Error(`The nested run "${key}" is already under way.`);
	run.nested.set(key, undefined);
	let wake = (): void => {};
	const awake = run.attempts.suspend(attempt, (done) => {
		wake = done;
	});
	awake.catch(() => {});
	try {
		const view = run.services.runs.view(await run.outlast(drive(attempt, key, program, input)));
		// A pause of the child is a pause of the family: the parent's task goes on with it later.
		if ((view.status === "paused" || view.status === "interrupted") && view.reason) {
			attempt.interrupt(view.reason);
		}
		return view;
	} finally {
		run.nested.delete(key);
		run.writer.commit();
		wake();
		await awake;
	}
}

async function drive(
	attempt: RunningAttempt,
	key: string,
	program: Program,
	input: JsonValue,
): Promise<string> {
	const { run } = attempt;
	const { services, setup, worker, writer } = run;
	const stored = services.store.read.nestedRun(run.runId, key);
	if (stored && (stored.status === "completed" || stored.status === "cancelled"))
		return stored.runId;
	const parent = { attempt, key, adopt: (child: Run) => follow(attempt, key, child) };
	const child = stored
		? await resumeRun(services, stored.runId, program, { worker, parent })
		: await startRun(services, program, {
				setup: { input, cwd: setup.cwd, model: setup.model, thinking: setup.thinking },
				conversationId: writer.identity.conversationId ?? undefined,
				dryRun: writer.identity.dryRun === 1,
				link: { runId: run.runId, relation: "nested" },
				worker,
				parent,
			});
	await child.done;
	return child.resumedTooLate && !attempt.ended ? drive(attempt, key, program, input) : child.runId;
}

/** Binds a child to its parent's fate, including whatever befell the parent during set-up. */
function follow(attempt: RunningAttempt, key: string, child: Run): void {
	const { run } = attempt;
	const park = (): void => child.end(inherited(run.writer));
	run.nested.set(key, child);
	if (attempt.ended) park();
	else if (run.pauseReason) child.windDown({ status: "paused", reason: run.pauseReason });
	attempt.onEnd.push(park);
}
