import { pathToFileURL } from "node:url";
import type { Call, CodeThread, Outcome, Work } from "@piw/code/internal";
import { reportThrown } from "@piw/code/internal";
import { isJsonObject, type JsonObject, type JsonValue, TaskError } from "@piw/engine";
import {
	changesOf,
	compileSchema,
	hashOf,
	type TaskBranch,
	type ToolGuard,
	type Workplace,
	workIn,
} from "@piw/tasks/internal";
import { controlsOf, helperFacts } from "../../steps/helper-context.ts";
import { readDeclared } from "../execution/arguments.ts";
import type { Execution } from "../execution/execution.ts";

function toParts(input: JsonValue): JsonObject {
	if (input === null) return {};
	if (!isJsonObject(input)) return { options: { value: input } };
	const { sources, options } = input;
	const isWhole = Object.keys(input).every((key) => key === "sources" || key === "options");
	return isWhole && (sources ?? options) !== undefined ? input : { options: input };
}

/** The earlier result of a call, unless it has to run. Throws if it may have run in part. */
function recall(execution: Execution, call: Call, idempotent: boolean): Outcome | undefined {
	const { name, requestHash } = call;
	const [leftover] = execution.record.leftovers.get(requestHash) ?? [];
	if (!idempotent && (leftover ? leftover === "unfinished" : call.isReplayed)) {
		throw new TaskError(
			"dynamic_helper_interrupted",
			`Helper ${name} was cut short, so what it did is unknown. Check its effects, then rerun. A helper that is safe to repeat can be declared "idempotent".`,
		);
	}
	if (leftover) execution.write({ type: "helper.recalled", name, requestHash });
	return typeof leftover === "object" && !leftover.error ? leftover : undefined;
}

/** `ctx.helper`. It runs in the controller's thread, under the same limit on time. */
export function planHelper(
	execution: Execution,
	thread: CodeThread,
	given: unknown,
	input: JsonValue = null,
): Work {
	const { run, stage, sources } = execution;
	const [name, helper] = readDeclared("helper", stage.dynamic.helpers, given);

	function check(ref: string | undefined, value: unknown, label: string): void {
		const schema = compileSchema(ref ? stage.helperSchemas[ref] : undefined);
		const problems = schema.check((value ?? null) as JsonValue, label);
		if (problems.length > 0) throw new Error(`Helper ${name}: ${problems.join("; ")}`);
	}

	async function invoke(place: Workplace, guard?: ToolGuard): Promise<unknown> {
		await guard?.({ name: "helper" });
		const { value, error } = await thread.invoke({
			type: "module",
			api: "helper",
			url: pathToFileURL(run.bundlePath(helper.uses)).href,
			argument: {
				sources: controlsOf(sources.list),
				...toParts(input),
				context: helperFacts(run, execution.lead, place),
			},
		});
		if (error) {
			throw new Error(
				`Helper ${name}: ${reportThrown(run.bundlePath(), execution.attempt, helper.uses, error)}`,
			);
		}
		check(helper.outputSchema, value, "output");
		return value;
	}

	/** `changes` are those that it made in a worktree. With none, it may have edited the project. */
	function report(key: string, changes: TaskBranch[] | undefined): void {
		const done = changes
			? { changes, inPlace: [] }
			: { changes: [], inPlace: [`${stage.id}.${key}`] };
		execution.tasks.receive(key, done);
		execution.doneByHelpers.push(done);
	}

	async function perform(key: string, { requestHash }: Call): Promise<unknown> {
		check(helper.inputSchema, input, "input");
		// A start that is on disk first is how a later owner knows that the helper may have acted.
		await execution.change([]);
		const where = {
			owner: `${execution.lead.taskId}-${key.replace("#", "-")}`,
			placement: { follows: { setup: stage.defaults.worktreeSetup } },
			upstream: execution.tasks.upstream(),
			canWrite: false,
		};
		const [value, { worktree }] = await workIn(run, execution.attempt, where, invoke);
		const changes = changesOf([{ key, status: "completed", output: worktree ? { worktree } : {} }]);
		const wasIsolated = where.upstream.changes.length > 0;
		if (wasIsolated) execution.write({ type: "helper.isolated", name, requestHash, data: changes });
		report(key, wasIsolated ? changes : undefined);
		return value;
	}

	return {
		request: {
			kind: "helper",
			name,
			requestHash: hashOf([name, input, execution.inputsHash]),
			isKept: true,
		},
		isChore: true,
		admit: () => execution.budget.spend("maxHelperRuns"),
		start(call) {
			const known = call.recorded ?? recall(execution, call, helper.idempotent ?? false);
			const key = `${name}#${call.number}`;
			if (!known) return perform(key, call);
			report(key, execution.record.helperChanges.get(call.requestHash));
			return Promise.resolve(known.value);
		},
	};
}
