import * as v from "valibot";
import { WorkflowError } from "../model/errors.ts";
import { isJsonObject } from "../model/json.ts";
import {
	byId,
	callback,
	checkShape,
	count,
	fields,
	flag,
	identifier,
	list,
	text,
} from "../model/shapes.ts";
import { checkNode } from "./nodes.ts";
import type {
	AnyWorkflow,
	FromContext,
	InferLast,
	WorkflowDefinition,
	WorkflowExit,
	WorkflowExits,
	WorkflowInclude,
} from "./types.ts";

const RESERVED_NAMES = ["answer", "cancel", "list", "pause", "resume", "status"];

const textOrCallback = () => v.union([v.string(), callback()], "must be a string or a function");
const workflowRef = () =>
	v.union([text(), v.looseObject({ nodes: v.unknown() })], "must be a workflow or a string");

const includeShape = () =>
	fields({
		workflow: workflowRef(),
		input: v.optional(callback()),
		contract: v.optional(workflowRef()),
	});

const switchShape = () =>
	fields({
		on: v.pipe(
			text(),
			v.regex(
				/^\$(output|result)?(\.[^.]+)+$/,
				"must be a path such as $.route or $result.outcome",
			),
		),
		cases: v.pipe(
			v.record(v.string(), text(), "must be an object"),
			v.minEntries(1, "must have a case"),
		),
	});

const workflowShape = () =>
	fields({
		name: v.pipe(text(), v.notValues(RESERVED_NAMES, `must not be ${RESERVED_NAMES.join(", ")}`)),
		startAt: identifier(),
		nodes: byId(v.unknown()),
		edges: list(
			v.lazy((edge) =>
				isJsonObject(edge) && "switch" in edge
					? fields({ from: text(), switch: switchShape() })
					: fields({ from: text(), to: text() }),
			),
		),
		maxSteps: v.optional(count()),
		input: v.optional(callback()),
		title: v.optional(textOrCallback()),
		presentationPrompt: v.optional(textOrCallback()),
		worktree: v.optional(
			v.lazy((given) => (isJsonObject(given) ? fields({ setup: v.optional(text()) }) : flag())),
		),
		includes: v.optional(byId(includeShape())),
		exits: v.optional(byId(fields({ from: text(), validate: v.optional(callback()) }))),
		source: v.optional(text()),
		contractId: v.optional(text()),
	});

const checked = new WeakSet<object>();

export function checkWorkflow(workflow: AnyWorkflow): void {
	if (checked.has(workflow)) return;
	const subject = typeof workflow?.name === "string" ? `Workflow "${workflow.name}"` : "Workflow";
	checkShape(workflowShape(), workflow, subject);
	for (const [id, node] of Object.entries(workflow.nodes))
		checkNode(node, `${subject}: nodes.${id}`);
	checked.add(workflow);
}

/** Checks a workflow's shape. Its edges are checked when it is validated or started. */
export function defineWorkflow<Input = unknown, Exits extends WorkflowExits = WorkflowExits>(
	workflow: WorkflowDefinition<Input, Exits>,
): WorkflowDefinition<Input, Exits> {
	checkWorkflow(workflow);
	return workflow;
}

export function includeWorkflow<Input>(..._: InferLast): () => Input;
/** Mounts a workflow inside another. Edges enter it as `mount` and leave it as `mount.exit`. */
export function includeWorkflow<Input = unknown>(
	child: AnyWorkflow,
	options?: { input?: FromContext<Input, unknown> },
): WorkflowInclude<Input>;
export function includeWorkflow<Input = unknown>(
	include: WorkflowInclude<Input>,
): WorkflowInclude<Input>;
export function includeWorkflow<Input>(
	first: AnyWorkflow | WorkflowInclude<Input>,
	options?: { input?: FromContext<Input, unknown> },
): unknown {
	const include =
		isJsonObject(first) && "workflow" in first ? first : { ...options, workflow: first };
	checkShape(includeShape(), include, "includeWorkflow()");
	return include as WorkflowInclude<Input>;
}

/** The output of an include: the exit that it took, and that exit's output. */
export type IncludedResult<Exits extends WorkflowExits> = {
	[Exit in keyof Exits & string]: {
		exit: Exit;
		output: Exits[Exit] extends WorkflowExit<infer Output> ? Output : unknown;
	};
}[keyof Exits & string];

/** Narrows `outputs[mount]` to the exits of the workflow mounted there, or throws. */
export function includedResult<Exits extends WorkflowExits>(
	child: { name: string; exits?: Exits },
	value: unknown,
): IncludedResult<Exits> {
	const exits = Object.keys(child.exits ?? {});
	if (!isJsonObject(value) || !exits.includes(value.exit as string) || !("output" in value)) {
		throw new TypeError(
			`A result of "${child.name}" must have an output and one of the exits ${exits.join(", ")}`,
		);
	}
	return value as IncludedResult<Exits>;
}

/** Collects workflows, refusing two of one name. */
export function defineWorkflowRegistry<const Registry extends Record<string, AnyWorkflow>>(
	registry: Registry,
): Registry {
	const names = new Set<string>();
	for (const workflow of Object.values(registry)) {
		checkWorkflow(workflow);
		if (names.has(workflow.name)) {
			throw new WorkflowError("invalid_workflow", `Two workflows are named "${workflow.name}".`);
		}
		names.add(workflow.name);
	}
	return registry;
}
