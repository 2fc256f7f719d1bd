import * as v from "valibot";
import type { AnswerOptions, StartOptions, WorkflowEngineOptions } from "./options.ts";
import { callback, checkShape, fields, flag, list, oneOf, text } from "./shapes.ts";

// JavaScript callers have no compiler to catch a misspelt option, and one that was ignored would
// leave a run with no store or no cap.

type Shapes<Options> = Record<keyof Options, v.GenericSchema>;

const object = () => v.looseObject({}, "must be an object");
const string = () => v.string("must be a string");

const resume = () => ({
	worker: object(),
	budget: object(),
	sourceHash: string(),
	resolveWorkflow: callback(),
});

const SHAPES = {
	WorkflowEngine: (): Shapes<WorkflowEngineOptions> => ({
		storePath: text(),
		worker: object(),
		executor: object(),
		cwd: text(),
		clock: object(),
		ids: object(),
	}),
	start: (): Shapes<StartOptions> => ({
		...resume(),
		cwd: text(),
		model: text(),
		thinking: text(),
		title: string(),
		conversationId: string(),
		dryRun: flag(),
		metadata: object(),
		rerun: v.looseObject({ runId: text(), force: v.optional(list(text())) }, "must name a run"),
		parked: flag(),
	}),
	resume,
	answer: (): Shapes<AnswerOptions> => ({ ...resume(), by: oneOf(["person", "model"]) }),
};

export function checkOptions(of: keyof typeof SHAPES, options: unknown): void {
	const shape = v.partial(fields<v.ObjectEntries>(SHAPES[of]()));
	checkShape(shape, options, `The options of ${of}()`, "invalid_input");
}
