import { isJsonObject, type JsonObject, type JsonValue, TaskError } from "@piw/engine";
import type { Member, StageTaskOutput } from "@piw/tasks/internal";
import {
	clip,
	formatSections,
	invalidOutput,
	isFilled,
	joinUpstreams,
	type OutputContract,
	quote,
	type Sections,
} from "@piw/tasks/internal";
import type { Execution } from "../execution/execution.ts";

function toSections({ stage }: Execution, returned: JsonValue): Sections {
	const whole: JsonObject = isJsonObject(returned) ? returned : { value: returned };
	const fields = isJsonObject(whole.control) ? whole.control : whole;
	const summary =
		[fields.summary, whole.summary].find(isFilled) ?? `Controller ${stage.id} completed.`;
	const digest = isFilled(fields.digest)
		? fields.digest
		: clip(summary, stage.output.maxDigestChars);
	const schema = isFilled(fields.schema) ? fields.schema : "dynamic-controller-result-v1";
	return {
		control: { ...fields, schema, digest },
		analysis: [whole.analysis, fields.summary].find(isFilled) ?? digest,
		refs: Array.isArray(whole.refs) ? whole.refs : [],
	};
}

function listed(value: JsonValue | undefined): string {
	const items = Array.isArray(value) ? value : [];
	return clip(
		items.map((item) => (typeof item === "string" ? item : JSON.stringify(item))).join(" "),
		2000,
	);
}

function objection({ status, blockers, omissions, digest }: JsonObject): TaskError | undefined {
	if (status === "blocked" || (listed(blockers) && status !== "stopped")) {
		return new TaskError("dynamic_blocked", listed(blockers) || String(digest), {
			status: "blocked",
		});
	}
	return listed(omissions)
		? new TaskError("dynamic_incomplete", `The controller left work undone. ${listed(omissions)}`)
		: undefined;
}

function exported({ stage, tasks }: Execution, returned: JsonValue, control: JsonObject): Member[] {
	const names = [control, isJsonObject(returned) ? returned : {}]
		.flatMap((fields) => [fields.outputTasks, fields.outputTaskIds, fields.exportedTasks])
		.find(Array.isArray);
	const keys = (names ?? []).map((name) => {
		const key = typeof name === "string" ? tasks.find(name) : undefined;
		if (key) return key;
		throw invalidOutput([`outputTasks: the controller made no task ${quote(String(name))}.`]);
	});
	return [...new Set(keys)].map((key, index) => ({
		name: `${stage.id}.output${index > 0 ? `.${index + 1}` : ""}`,
		key,
	}));
}

/** The lead task's output. Throws if the controller reported that it is blocked or incomplete. */
export function toOutput(
	execution: Execution,
	contract: OutputContract,
	returned: JsonValue,
): StageTaskOutput {
	const given = toSections(execution, returned);
	const { sections, problems } = contract.check(given);
	const refusal = objection(given.control) ?? (problems.length > 0 && invalidOutput(problems));
	if (refusal) {
		execution.attempt.saveArtifact("raw.unaccepted.md", formatSections(given));
		throw refusal;
	}
	const { changes, inPlace } = joinUpstreams(execution.doneByHelpers);
	return {
		...sections,
		...(changes.length > 0 && { branches: changes }),
		...(inPlace.length > 0 && { editedInPlace: execution.attempt.attemptId }),
		members: [execution.lead.key, ...exported(execution, returned, given.control)],
	};
}
