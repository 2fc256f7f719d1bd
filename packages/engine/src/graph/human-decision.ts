import { assertJson } from "@piw/updates-core";
import * as v from "valibot";
import { WorkflowError } from "../model/errors.ts";
import { isJsonObject, type JsonObject } from "../model/json.ts";
import type { WaitingOn } from "../model/run-view.ts";
import {
	byId,
	callback,
	checkShape,
	count,
	fields,
	identifier,
	list,
	positive,
	text,
} from "../model/shapes.ts";
import { toTime } from "../model/trace.ts";
import { decisionEdge } from "./decision.ts";
import { checkpoint } from "./nodes.ts";
import type {
	CheckpointNode,
	FromContext,
	InferLast,
	NodeOptions,
	WorkflowEdge,
	WorkflowNodeContext,
} from "./types.ts";

const SCHEMA = "pi-workflows.decision-presentation.v1";
const MAX_BLOCKS = 256;
const MAX_CHARS = 64_000;

export type DecisionBlock =
	| { kind: "paragraph" | "preformatted"; text: string }
	| { kind: "section"; title: string }
	| { kind: "bullets"; items: string[] }
	| { kind: "fields"; items: { label: string; value: string }[] };

/** What a person reads before deciding. */
export type DecisionPresentation = {
	schema: typeof SCHEMA;
	summary: string;
	/** At most 256, with 64,000 characters in all. */
	blocks: DecisionBlock[];
};

function textsOf(block: DecisionBlock): string[] {
	if (block.kind === "section") return [block.title];
	if (block.kind === "bullets") return block.items;
	if (block.kind === "fields") return block.items.flatMap(({ label, value }) => [label, value]);
	return [block.text];
}

function presentationShape(): v.GenericSchema {
	const string = v.string("must be a string");
	const block = v.variant(
		"kind",
		[
			fields({ kind: v.picklist(["paragraph", "preformatted"]), text: string }),
			fields({ kind: v.literal("section"), title: string }),
			fields({ kind: v.literal("bullets"), items: list(string) }),
			fields({ kind: v.literal("fields"), items: list(fields({ label: string, value: string })) }),
		],
		"must be paragraph, section, bullets, fields or preformatted",
	);
	return v.pipe(
		fields({
			schema: v.literal(SCHEMA, `must be ${SCHEMA}`),
			summary: text(),
			blocks: v.pipe(
				list(block),
				v.maxLength(MAX_BLOCKS, `must have at most ${MAX_BLOCKS} blocks`),
			),
		}),
		v.check(
			({ summary, blocks }) =>
				summary.length + blocks.flatMap(textsOf).join("").length <= MAX_CHARS,
			`must have at most ${MAX_CHARS} characters`,
		),
	);
}

export interface TextInput {
	name: string;
	prompt: string;
	minLength: number;
	maxLength: number;
}

export interface HumanChoice {
	label: string;
	/**
	 * Made by `textInput`. The answer is then JSON: `{"choice": "hold", "input": {"NAME": "text"}}`.
	 */
	input?: TextInput;
}

export interface HumanDecisionResponse<Choice extends string = string> {
	choice: Choice;
	input?: Record<string, string>;
}

export interface HumanDecisionRequest {
	title: string;
	/** What is being decided, for the record. It is stored with the run and never shown. */
	subject: unknown;
	presentation: DecisionPresentation;
	revision?: number;
	/** Answers after this time are refused. */
	expiresAt?: string;
}

interface DefaultAnswer<Choice extends string> {
	afterMs: number;
	response: HumanDecisionResponse<Choice>;
}

export interface HumanDecisionOptions<Input, Choice extends string> extends NodeOptions<Input> {
	audience: string | FromContext<Input, string>;
	choices: Record<Choice, HumanChoice>;
	request: FromContext<Input, HumanDecisionRequest>;
	/**
	 * A default answer, which applies when the run is resumed after `afterMs`. An open Pi and `piw
	 * supervise` resume it by themselves.
	 */
	onTimeout?:
		| DefaultAnswer<NoInfer<Choice>>
		| FromContext<Input, DefaultAnswer<NoInfer<Choice>> | undefined>;
}

/** A decision node's output until it is answered. */
export type OpenDecision = NonNullable<WaitingOn["decision"]> & {
	defaultResponse?: HumanDecisionResponse;
};

const textInputShape = () =>
	v.pipe(
		fields({
			name: identifier(),
			prompt: text(),
			minLength: v.union([v.literal(0), count()], "must be a whole number"),
			maxLength: count(),
		}),
		v.check((input) => input.minLength <= input.maxLength, "must have minLength within maxLength"),
	);
const choiceShape = () => fields({ label: text(), input: v.optional(textInputShape()) });
const choicesShape = () => v.pipe(byId(choiceShape()), v.minEntries(1, "must have a choice"));
const requestShape = () =>
	fields({
		audience: text(),
		title: text(),
		subject: v.unknown(),
		presentation: presentationShape(),
		revision: v.optional(count()),
		expiresAt: v.optional(v.pipe(text(), v.isoTimestamp("must be an RFC 3339 time"))),
		onTimeout: v.optional(fields({ afterMs: positive(), response: v.unknown() })),
	});

export function textInput(
	options: Pick<TextInput, "name" | "prompt"> & Partial<TextInput>,
): TextInput {
	const input = {
		...options,
		minLength: options.minLength ?? 1,
		maxLength: options.maxLength ?? 4_000,
	};
	checkShape(textInputShape(), input, "textInput()");
	return input;
}

export function choice(options: HumanChoice): HumanChoice {
	checkShape(choiceShape(), options, "choice()");
	return options;
}

export function defineHumanChoices<Choices extends Record<string, HumanChoice>>(
	choices: Choices,
): Choices {
	checkShape(choicesShape(), choices, "defineHumanChoices()");
	return choices;
}

export function humanDecision<Input>(..._: InferLast): () => Input;
/** A checkpoint that only a person can answer. The answer becomes its output. */
export function humanDecision<Input = unknown, Choice extends string = string>(
	options: HumanDecisionOptions<Input, Choice>,
): CheckpointNode<Input>;
export function humanDecision<Input = unknown, Choice extends string = string>(
	options: HumanDecisionOptions<Input, Choice>,
): unknown {
	const { audience, choices, request, onTimeout, ...rest } = options;
	const shape = v.object({
		audience: v.union([text(), callback()], "must be a string or a function"),
		choices: choicesShape(),
		request: callback(),
	});
	checkShape(shape, options, "humanDecision()");
	return {
		...checkpoint({ ...rest, run: (context) => open(options, context) }),
		humanDecision: true,
	};
}

async function open<Input, Choice extends string>(
	options: HumanDecisionOptions<Input, Choice>,
	context: WorkflowNodeContext<Input>,
): Promise<OpenDecision & { subject: unknown }> {
	const audience =
		typeof options.audience === "string" ? options.audience : await options.audience(context);
	const onTimeout =
		typeof options.onTimeout === "function" ? await options.onTimeout(context) : options.onTimeout;
	const request = await options.request(context);
	checkShape(requestShape(), { ...request, audience, onTimeout }, "The decision's request");
	assertJson(request.subject, "subject");
	if (onTimeout && request.expiresAt)
		throw new Error("A decision has onTimeout or expiresAt, not both.");
	const choices = Object.entries<HumanChoice>(options.choices).map(([id, rest]) => ({
		id,
		...rest,
	}));
	const decision = {
		...request,
		audience,
		revision: request.revision ?? 1,
		choices,
		defaultsAt: onTimeout && toTime(context.now() + onTimeout.afterMs),
		defaultResponse: onTimeout && readResponse(choices, onTimeout.response, "onTimeout.response"),
	};
	// This drops the optional fields that are undefined, which an output may not have.
	return JSON.parse(JSON.stringify(decision));
}

/** Checks an answer against the choices. A choice's id alone will do if it takes no text. */
export function readResponse(
	choices: OpenDecision["choices"],
	answer: unknown,
	subject: string,
): HumanDecisionResponse & JsonObject {
	// Front doors wrap plain text as `{answer}`.
	const bare = isJsonObject(answer) && "answer" in answer ? answer.answer : answer;
	// An id such as `true` has been read as JSON on its way here.
	const response = isJsonObject(bare) ? bare : { choice: String(bare).trim() };
	const chosen = choices.find(({ id }) => id === response.choice);
	if (!chosen) {
		const ids = choices.map(({ id }) => id).join(", ");
		throw new WorkflowError("invalid_answer", `${subject}: choice must be one of ${ids}`);
	}
	const { input } = chosen;
	const textShape: v.ObjectEntries | undefined = input && {
		input: fields({
			[input.name]: v.pipe(
				v.string("must be a string"),
				v.minLength(input.minLength, `must have at least ${input.minLength} characters`),
				v.maxGraphemes(input.maxLength, `must have at most ${input.maxLength} characters`),
			),
		}),
	};
	const hint = input ? ` (give {"choice":"${chosen.id}","input":{"${input.name}":"…"}})` : "";
	checkShape(
		fields({ choice: v.string(), ...textShape }),
		response,
		subject + hint,
		"invalid_answer",
	);
	return structuredClone(response) as HumanDecisionResponse & JsonObject;
}

/** Routes a human decision, with exactly one case for each choice. */
export function humanDecisionEdge<Choice extends string>(options: {
	from: string;
	choices: Record<Choice, HumanChoice>;
	cases: Record<NoInfer<Choice>, string>;
}): WorkflowEdge {
	const { from, choices, cases } = options;
	const extra = Object.keys(cases).filter((id) => !Object.hasOwn(choices, id));
	if (extra.length > 0) {
		throw new WorkflowError(
			"invalid_workflow",
			`The edge from "${from}" has cases that are not choices: ${extra.join(", ")}.`,
		);
	}
	return decisionEdge({ from, choices: Object.keys(choices) as Choice[], field: "choice", cases });
}
