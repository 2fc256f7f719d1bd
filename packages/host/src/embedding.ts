import {
	type Budget,
	type JsonValue,
	type RunView,
	shapes,
	THINKING_LEVELS,
	type ThinkingLevel,
} from "@piw/engine/internal";
import * as v from "valibot";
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

const termsShape = () => ({
	budget: v.partial(shapes.fields({ usd: shapes.positive(), tokens: shapes.positive() })),
	model: shapes.text(),
	thinking: shapes.oneOf(THINKING_LEVELS),
	maxTurns: shapes.count(),
});

const startShape = () => ({
	workflow: shapes.text(),
	script: shapes.text(),
	task: v.string("must be a string"),
	input: v.unknown(),
	dryRun: shapes.flag(),
	...termsShape(),
});

const answerShape = () => ({ value: v.unknown(), task: shapes.text() });

/** A budget that is misspelled must not leave a run with none. */
function checked<T>(method: string, given: T, entries: v.ObjectEntries): T {
	const shape = v.partial(shapes.fields(entries));
	shapes.checkShape(shape, given, `The options of ${method}()`, "invalid_input");
	return given;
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
				type Either = StartRequest & { workflow: string; script?: string };
				const { script, dryRun, ...rest } = checked("start", request as Either, startShape());
				if ((script === undefined) === (rest.workflow === undefined))
					throw usageError("start takes either workflow or script.");
				const given = { ...rest, dryRun: dryRun ? {} : undefined };
				return script ? operations.startScript({ ...given, script }) : operations.start(given);
			}),
		resume: (run, terms = {}, caller = PERSON) =>
			follow(caller, (operations) =>
				operations.resume({ run, ...checked("resume", terms, termsShape()) }),
			),
		rerun: (run, terms = {}, caller = PERSON) =>
			follow(caller, (operations) =>
				operations.rerun({ run, ...checked("rerun", terms, termsShape()) }),
			),
		answer: (run, answer, caller = PERSON) =>
			follow(caller, (operations) =>
				operations.answer({ run, ...checked("answer", answer, answerShape()) }),
			),
	};
}
