import { pathToFileURL } from "node:url";
import { isJsonObject, type JsonObject, type JsonValue, TaskError } from "@piw/engine";
import { hashOf } from "../hash.ts";
import { compileSchema } from "../output/schema-check.ts";
import { controlsOf, createHelperContext, type HelperContext } from "../tasks/helper-context.ts";
import { reportThrown } from "../tasks/thrown.ts";
import { readDeclared } from "./arguments.ts";
import type { Work } from "./calls.ts";
import type { Execution } from "./execution.ts";
import type { Call } from "./replay.ts";
import type { Outcome } from "./thread/inside.ts";
import type { ControllerThread } from "./thread/thread.ts";

export function helperContextOf({ run, lead, attempt }: Execution): HelperContext {
	return createHelperContext(run, lead, attempt, { cwd: run.context.cwd });
}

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
	thread: ControllerThread,
	given: unknown,
	input: JsonValue = null,
): Work {
	const { run, stage, sources } = execution;
	const [name, helper] = readDeclared("helper", stage.dynamic.helpers, given);

	async function check(ref: string | undefined, value: unknown, label: string): Promise<void> {
		const matches = await compileSchema(ref ? stage.helperSchemas[ref] : undefined);
		const problems = matches((value ?? null) as JsonValue, label);
		if (problems.length > 0) throw new Error(`Helper ${name}: ${problems.join("; ")}`);
	}

	async function perform(): Promise<unknown> {
		await check(helper.inputSchema, input, "input");
		// A start that is on disk first is how a later owner knows that the helper may have acted.
		await execution.change([]);
		const { signal: _signal, sources: web, ...context } = helperContextOf(execution);
		const { value, error } = await thread.invoke({
			type: "helper",
			url: pathToFileURL(run.bundlePath(helper.uses)).href,
			argument: {
				sources: controlsOf(sources.list),
				...toParts(input),
				context,
				hasWeb: Boolean(web),
			},
		});
		if (error) {
			throw new Error(
				`Helper ${name}: ${reportThrown(run, execution.attempt, helper.uses, error)}`,
			);
		}
		await check(helper.outputSchema, value, "output");
		return value;
	}

	return {
		request: { kind: "helper", name, requestHash: hashOf([name, input, execution.inputsHash]) },
		admit: () => execution.budget.spend("maxHelperRuns"),
		start(call) {
			const known = call.recorded ?? recall(execution, call, helper.idempotent ?? false);
			return known ? Promise.resolve(known.value) : perform();
		},
	};
}
