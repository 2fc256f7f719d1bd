import type { Budget, JsonValue, RunView, ThinkingLevel } from "@piw/engine/internal";
import type { Operations } from "./operations/table.ts";
import type { Caller } from "./project/context.ts";
import { usageError } from "./project/errors.ts";

/** A run that this host drives. */
export interface HostRun {
	runId: string;
	/** Gives the run when it stops, in any status. Rejects only if the store or the claim failed. */
	done: Promise<RunView>;
}

export interface RunTerms {
	budget?: Budget;
	/** For every agent, whatever the workflow says. */
	model?: string;
	thinking?: ThinkingLevel;
	maxTurns?: number;
}

/** A workflow of any kind by its name or path, or a script as text. */
export type StartRequest = ({ workflow: string } | { script: string }) &
	RunTerms & { task?: string; input?: JsonValue; dryRun?: boolean };

/** For a program that runs workflows. `run` is an id, a prefix of one or `last`. The default caller is a person. */
export interface Embedding {
	/** Resolves once the run is on disk. If it rejects, there is no run and nothing was spent. */
	start(request: StartRequest, caller?: Caller): Promise<HostRun>;
	resume(run: string, terms?: RunTerms, caller?: Caller): Promise<HostRun>;
	/** Starts a linked run of the workflow as it is now, which reuses what is unchanged. */
	rerun(run: string, terms?: RunTerms, caller?: Caller): Promise<HostRun>;
	/** Answers a checkpoint or a question, and goes on. `task` chooses among several questions. */
	answer(
		run: string,
		answer: { value: JsonValue; task?: string },
		caller?: Caller,
	): Promise<HostRun>;
}

type Going = { view: RunView; done?: Promise<RunView> };

const PERSON: Caller = { by: "person" };
const TERMS = ["budget", "model", "thinking", "maxTurns"];

function only<T extends object>(method: string, given: T, known: string[]): T {
	const unknown = Object.keys(given).find((key) => !known.includes(key));
	if (unknown === undefined) return given;
	throw usageError(`${method}: there is no option "${unknown}". It takes ${known.join(", ")}.`);
}

export function embedding(operationsFor: (caller: Caller) => Operations): Embedding {
	async function follow(
		caller: Caller,
		begin: (operations: Operations) => Promise<Going & { started?: Going }>,
	): Promise<HostRun> {
		const operations = operationsFor(caller);
		const begun = await begin(operations);
		const { view, done } = begun.started ?? begun;
		// Another process has the run.
		return { runId: view.runId, done: done ?? operations.wait({ run: view.runId }).done };
	}
	return {
		start: (request, caller = PERSON) =>
			follow(caller, async (operations) => {
				const known = ["workflow", "script", "task", "input", "dryRun", ...TERMS];
				const given = { ...only("start", request, known), dryRun: request.dryRun ? {} : undefined };
				if ("script" in given === "workflow" in given)
					throw usageError("start takes either workflow or script.");
				return "script" in given ? operations.startScript(given) : operations.start(given);
			}),
		resume: (run, terms = {}, caller = PERSON) =>
			follow(caller, (operations) => operations.resume({ run, ...only("resume", terms, TERMS) })),
		rerun: (run, terms = {}, caller = PERSON) =>
			follow(caller, (operations) => operations.rerun({ run, ...only("rerun", terms, TERMS) })),
		answer: (run, answer, caller = PERSON) =>
			follow(caller, (operations) =>
				operations.answer({ run, ...only("answer", answer, ["value", "task"]) }),
			),
	};
}
