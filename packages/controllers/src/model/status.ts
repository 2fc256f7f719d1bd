import { shapes, WorkflowError } from "@piw/engine/internal";
import * as v from "valibot";
import type { Condition, ReconcileResult, Resource, StatusPatch } from "./define.ts";
import { check, name, storable } from "./values.ts";

type Status = Resource["status"];

const conditionShape = () =>
	v.looseObject(
		{
			type: name(),
			status: v.union([v.boolean(), v.literal("unknown")], 'must be true, false or "unknown"'),
			reason: name(),
			message: v.optional(v.string("must be a string")),
		},
		({ path }) => (path ? "is required" : "must be an object"),
	);

const patchShape = () =>
	v.partial(
		shapes.fields({
			controllerStatus: v.unknown(),
			conditions: shapes.list(conditionShape()),
			workflowRun: v.nullable(v.looseObject({}, "must be an object")),
			finalizers: shapes.list(name()),
		}),
	);

export function checkResult(result: ReconcileResult | null): ReconcileResult {
	if (result?.kind !== "settled" && result?.kind !== "requeue") {
		throw new WorkflowError(
			"invalid_input",
			"reconcile must return ctx.settled(), ctx.requeue() or ctx.requeueAfter(ms).",
		);
	}
	check(patchShape(), result.patch ?? {}, "The patch that reconcile returned");
	return result;
}

/** The status after a reconcile of `resource` has returned `patch`. */
export function patched({ metadata, status }: Resource, patch: StatusPatch, now: number): Status {
	const observedGeneration = metadata.generation;
	const before = new Map(status.conditions.map((condition) => [condition.type, condition]));
	const conditions = new Map<string, Condition>(before);
	for (const { type, status, reason, message } of patch.conditions ?? []) {
		const earlier = before.get(type);
		conditions.set(type, {
			type,
			status,
			reason,
			...(message !== undefined && { message }),
			observedGeneration,
			lastTransitionTime:
				earlier?.status === status ? earlier.lastTransitionTime : new Date(now).toISOString(),
		});
	}
	const { controllerStatus = status.controllerStatus, workflowRun = status.workflowRun } = patch;
	const rest = {
		observedGeneration,
		conditions: [...conditions.values()],
		...(workflowRun && { workflowRun }),
	};
	storable(controllerStatus, "controllerStatus");
	storable([rest, patch.finalizers ?? []], "The rest of the status");
	return { ...rest, controllerStatus };
}
