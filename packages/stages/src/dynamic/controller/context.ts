// `createContext` is sent to the thread as its own source text, so it may use no name from outside
// itself.

import type { Link } from "@piw/code/internal";
import type { AgentRequest } from "../execution/agent-request.ts";
import type { ControllerContext } from "./types.ts";

export function createContext({ ask, call, keep }: Link, given: object): ControllerContext {
	let agentsUnderWay = 0;
	/** While `parallel` calls its functions: the requests that depend on one still to come. */
	let held: { request: AgentRequest; release(): void }[] | undefined;
	const firstReady = (requests: AgentRequest[]): number =>
		ask(
			"firstReady",
			requests.map((request) => request.dependsOn),
		);

	/** Only this side knows which requests were made after a result had arrived. */
	function callForTask(name: string, ...args: unknown[]): Promise<never> {
		const result = call<never>(name, ...args);
		result.then(({ specId }) => ask("received", specId)).catch(() => {});
		return result;
	}

	function issue(request: AgentRequest): Promise<never> {
		const result = callForTask("agent", request);
		const leave = (): number => agentsUnderWay--;
		agentsUnderWay++;
		result.then(leave, leave);
		return result;
	}

	function startTogether<T>(thunks: (() => T)[]): Promise<T>[] {
		const outer = held;
		const own: NonNullable<typeof held> = [];
		held ??= own;
		const started = thunks.map(async (thunk) => thunk());
		held = outer;
		while (own.length > 0) {
			// When none is ready, the first is refused for what it lacks.
			const next = Math.max(0, firstReady(own.map(({ request }) => request)));
			own.splice(next, 1)[0]?.release();
		}
		return started;
	}

	const printable = (value: unknown): unknown => {
		try {
			return value instanceof Error ? String(value) : JSON.parse(JSON.stringify(value));
		} catch {
			return String(value);
		}
	};
	return {
		...(given as Pick<ControllerContext, "task" | "input" | "sources" | "dryRun">),
		phase: (name) => ask("phase", name),
		log: (...values) => ask("log", values.map(printable)),
		publishUpdate: (update) => call("publishUpdate", update),
		artifact: (name, options) => ({ kind: "workflow-artifact-ref", name, options }),
		agent(request) {
			if (!held || !request?.dependsOn || firstReady([request]) === 0) return issue(request);
			const { promise, resolve } = Promise.withResolvers<never>();
			held.push({ request, release: () => resolve(issue(request)) });
			promise.catch(() => {});
			return promise;
		},
		async parallel(thunks) {
			if (!Array.isArray(thunks) || thunks.some((thunk) => typeof thunk !== "function")) {
				throw new TypeError("ctx.parallel takes functions, as in [() => ctx.agent(…)].");
			}
			const results = await Promise.allSettled(startTogether(thunks));
			const errors = results.flatMap((one) => (one.status === "rejected" ? [one.reason] : []));
			if (errors.length === 0) return results as never;
			const first = errors[0]?.message ?? errors[0];
			throw new AggregateError(errors, `${errors.length} of ${results.length} failed. ${first}`);
		},
		helper: (name, input) => call("helper", name, input),
		workflow: (name, request) => callForTask("workflow", name, request),
		result: (task) => callForTask("result", task),
		graph: {
			generatedTaskIds: () => ask("generatedTaskIds"),
			generatedBranchTaskIds: () => ask("generatedBranchTaskIds"),
			generatedTaskSpecId: (id) => ask("generatedTaskSpecId", id),
		},
		budget: {
			remaining: () => ask("remaining", agentsUnderWay),
			check: () => ask("check", agentsUnderWay),
		},
		tools: { available: () => ask("tools") },
		dynamic: {
			config: () => ask("config"),
			recordDecisionLoopStatus: (status) => ask("loopStatus", status),
			runDecisionLoop: ({ buildPlannerPrompt, ...options } = {}) =>
				call("decisionLoop", options, buildPlannerPrompt && keep(buildPlannerPrompt)),
		},
		decision: { validateAndPersist: async (raw, context) => ask("decision", raw, context) },
		stateIndex: { extractAndPersist: async (request) => ask("stateIndex", request) },
		fanout: { plan: async (plan) => ask("fanout", plan) },
	};
}
