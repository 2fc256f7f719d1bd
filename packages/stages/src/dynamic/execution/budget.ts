import { TaskError } from "@piw/engine";
import type { DynamicSpec } from "../../spec/dynamic-shape.ts";

export type BudgetFigures = Required<NonNullable<DynamicSpec["budget"]>>;
type Counted = "maxAgents" | "maxGraphMutations" | "maxHelperRuns";

const DEFAULTS: BudgetFigures = {
	maxAgents: 1000,
	maxConcurrency: 16,
	maxRuntimeMs: 4 * 60 * 60_000,
	maxNestedWorkflowDepth: 3,
	maxGraphMutations: 5000,
	maxHelperRuns: 1000,
};

/** `depthLeft` is what the runs above this one allow. */
export function limitsOf(spec: DynamicSpec, depthLeft = Number.POSITIVE_INFINITY): BudgetFigures {
	const limits = { ...DEFAULTS, ...spec.budget };
	return { ...limits, maxNestedWorkflowDepth: Math.min(limits.maxNestedWorkflowDepth, depthLeft) };
}

/** Counts requests as they are made, replayed ones too, so a replay reads the same figures. */
export class ControllerBudget {
	readonly limits: BudgetFigures;
	readonly #used: Record<Counted, number> = {
		maxAgents: 0,
		maxGraphMutations: 0,
		maxHelperRuns: 0,
	};

	constructor(limits: BudgetFigures) {
		this.limits = limits;
	}

	spend(...names: Counted[]): void {
		const spent = names.find((name) => this.#used[name] >= this.limits[name]);
		if (spent) throw this.exhausted(spent);
		for (const name of names) this.#used[name]++;
	}

	exhausted(name: keyof BudgetFigures): TaskError {
		const reached =
			name === "maxNestedWorkflowDepth" ? `its ${name}` : `its ${name} of ${this.limits[name]}`;
		return new TaskError(
			"dynamic_budget_blocked",
			`The controller reached ${reached}. To go further, raise dynamic.budget.${name} and rerun: finished agents are reused.`,
			{ status: "blocked" },
		);
	}

	remaining(agentsUnderWay = 0, activeMs = 0): BudgetFigures {
		const { limits } = this;
		const left = (name: Counted): number => limits[name] - this.#used[name];
		return {
			maxAgents: left("maxAgents"),
			maxConcurrency: Math.max(0, limits.maxConcurrency - agentsUnderWay),
			maxRuntimeMs: Math.max(0, Math.floor(limits.maxRuntimeMs - activeMs)),
			maxNestedWorkflowDepth: limits.maxNestedWorkflowDepth,
			maxGraphMutations: left("maxGraphMutations"),
			maxHelperRuns: left("maxHelperRuns"),
		};
	}
}
