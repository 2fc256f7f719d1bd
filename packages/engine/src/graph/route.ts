import type { RunReason } from "../view/run-view.ts";
import type { WorkflowEdge, WorkflowNodeResult } from "./types.ts";

export type Route =
	{ to: string } | { status: "completed" | "failed" | "timed_out"; reason?: RunReason };

/** Where a node's result leads: to another node, or to the end of the run. */
export function route(edge: WorkflowEdge | undefined, result: WorkflowNodeResult): Route {
	const onResult = edge && "switch" in edge && edge.switch.on.startsWith("$result.");
	if (result.outcome !== "ok" && !onResult) return unhandled(result);
	if (!edge) return { status: "completed" };
	if ("to" in edge) return edge;
	const { on, cases } = edge.switch;
	let value: unknown = onResult ? result : result.output;
	for (const field of on.split(".").slice(1)) {
		value =
			typeof value === "object" && value !== null && Object.hasOwn(value, field)
				? (value as Record<string, unknown>)[field]
				: undefined;
	}
	const scalar =
		typeof value === "string" || typeof value === "number" || typeof value === "boolean";
	if (scalar && Object.hasOwn(cases, String(value))) return { to: cases[String(value)] as string };
	if (result.outcome !== "ok") return unhandled(result);
	const problem = scalar
		? `is ${JSON.stringify(String(value).slice(0, 80))}, and the cases are ${Object.keys(cases).join(", ")}`
		: "must be a string, a number or a boolean";
	return {
		status: "failed",
		reason: { code: "no_route", message: `No route from ${result.nodeId}: ${on} ${problem}.` },
	};
}

function unhandled({ nodeId, outcome, error }: WorkflowNodeResult): Route {
	return outcome === "timed_out"
		? { status: "timed_out", reason: { code: "node_timed_out", message: String(error) } }
		: { status: "failed", reason: { code: "node_failed", message: `${nodeId} failed: ${error}` } };
}
