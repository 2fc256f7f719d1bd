import * as v from "valibot";
import { type Mended, matchChoice } from "../agents/coerce.ts";
import { WorkflowError } from "../model/errors.ts";
import { isJsonObject, type JsonValue } from "../model/json.ts";
import { callback, checkShape, identifier, list, text } from "../model/shapes.ts";
import { agent } from "./nodes.ts";
import type {
	AgentChoices,
	AgentNode,
	FromContext,
	InferLast,
	NodeOptions,
	WorkflowEdge,
} from "./types.ts";

export interface DecisionOptions<Input, Choice extends string>
	extends NodeOptions<Input>,
		AgentChoices {
	question: string | FromContext<Input, string>;
	choices: readonly Choice[];
	/** The output field that holds the choice. The default is `route`. */
	field?: string;
}

const decisionShape = () =>
	v.object({
		question: v.union([text(), callback()], "must be a string or a function"),
		choices: v.pipe(
			list(text()),
			v.nonEmpty("must have a choice"),
			v.check((choices) => new Set(choices).size === choices.length, "must not repeat a choice"),
		),
		field: identifier(),
	});

/** A decision's `validate` says what it chooses from, and so that stays with a node that is copied. */
type Validator = ((...args: never[]) => unknown) & {
	decision?: { field: string; choices: readonly string[] };
};

/** Reads a decision's choice in any letter case, or on its own. Other nodes' outputs pass as they are. */
export function mendDecision(validate: Validator, output: JsonValue): Mended {
	const { field = "", choices = [] } = validate.decision ?? {};
	const given = isJsonObject(output) ? output[field] : output;
	const choice = matchChoice(Number.isSafeInteger(given) ? String(given) : given, choices);
	if (choice === undefined || (isJsonObject(output) && choice === given))
		return { value: output, mended: [] };
	const value = { ...(isJsonObject(output) && output), [field]: choice };
	return { value, mended: [`output.${field}: read as ${JSON.stringify(choice)}`] };
}

export function decision<Input>(..._: InferLast): () => Input;
/**
 * An agent node that must pick one of `choices`, in any letter case. Its output is `{route,
 * reason}`, with `field` in place of `route` if that is given.
 */
export function decision<Input = unknown, const Choice extends string = string>(
	options: DecisionOptions<Input, Choice>,
): AgentNode<Input>;
export function decision<Input = unknown, const Choice extends string = string>(
	options: DecisionOptions<Input, Choice>,
): unknown {
	const { question, choices, field = "route", ...rest } = options;
	checkShape(decisionShape(), { question, choices, field }, "decision()");
	const quoted = choices.map((choice) => JSON.stringify(choice));
	function validate(output: unknown): JsonValue {
		if (isJsonObject(output) && choices.includes(output[field] as Choice)) return output;
		throw new Error(`output.${field} must be one of ${quoted.join(", ")}`);
	}
	validate.decision = { field, choices };
	return agent<Input>({
		...rest,
		prompt: typeof question === "string" ? () => question : question,
		expectedOutput: `{ "${field}": ${quoted.join(" | ")}, "reason": "why, in a sentence" }`,
		validate,
	});
}

/** Routes a decision, with a case for every choice. */
export function decisionEdge<const Choice extends string>(options: {
	from: string;
	choices: readonly Choice[];
	field?: string;
	cases: Record<NoInfer<Choice>, string>;
}): WorkflowEdge {
	const { from, choices, field = "route", cases } = options;
	const missing = choices.filter((choice) => !Object.hasOwn(cases, choice));
	if (missing.length > 0) {
		throw new WorkflowError(
			"invalid_workflow",
			`The edge from "${from}" has no case for ${missing.join(", ")}.`,
		);
	}
	return { from, switch: { on: `$.${field}`, cases } };
}
