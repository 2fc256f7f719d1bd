import { isJsonObject } from "@piw/engine";
import {
	anyJson,
	anyText,
	checkpointOptions,
	closed,
	commandOptions,
	count,
	dotPath,
	flag,
	listOf,
	mapOf,
	oneOf,
	picking,
	runsOn,
	stringOr,
	text,
	thinking,
	tools,
} from "@piw/tasks/internal";
import * as v from "valibot";
import { dynamicShape } from "./dynamic-shape.ts";
import {
	because,
	condition,
	fileRef,
	foreachFrom,
	inputPolicy,
	name,
	output,
	sourceProjection,
	unsupported,
} from "./field-shapes.ts";

const names = v.optional(stringOr(text, v.array(text, "must be a name or an array of names.")));

const insideProject = v.pipe(
	anyText,
	v.regex(/^(?![/~]|(.*\/)?\.\.(\/|$)|.*\\)\S/, "must lie in the project, with / between folders."),
);

const eachSettings = {
	agent: v.optional(text),
	model: v.optional(text),
	thinking: v.optional(thinking),
	tools: v.optional(tools),
	readOnly: v.optional(flag),
	worktreePolicy: v.optional(oneOf(["auto", "on", "off"])),
	worktreeSetup: v.optional(text),
	worktreeFiles: v.optional(listOf(insideProject)),
	runsOn: v.optional(runsOn),
	maxRuntimeMs: v.optional(count),
};

const settings = {
	...eachSettings,
	cwd: v.optional(text),
	writable: v.optional(v.array(text, "must be an array of paths.")),
	fast: v.optional(oneOf(["inherit", "off"], { on: 'is not supported. Remove "fast".' })),
	approvalMode: v.optional(oneOf(["non-interactive", "on-request"])),
	maxConcurrency: v.optional(count),
	inputKeys: v.optional(listOf(text)),
	progressTool: v.optional(flag),
};

const edges = {
	id: name,
	from: names,
	after: names,
	when: v.optional(condition),
	sourcePolicy: v.optional(oneOf(["require-success", "success", "partial"])),
};

const data = {
	sourceProjection: v.optional(sourceProjection),
	inputPolicy: v.optional(inputPolicy),
	output: v.optional(output),
};

const common = {
	...edges,
	...settings,
	...data,
	prompt: v.optional(anyText),
	injectRuntimeTask: v.optional(flag),
	diff: v.optional(flag),
	role: names,
	maxItems: v.optional(count),
	worktreeBase: v.optional(oneOf(["checkout", "upstream"])),
};

const OWN_KEYS = ["each", "support", "stages", "outputFrom", "until", "maxRounds", "dynamic"];

function stageOf<const T extends v.ObjectEntries>(
	kind: string,
	entries: T,
): v.StrictObjectSchema<T, undefined> {
	const others = [...Object.keys(common), ...OWN_KEYS, "progressPath", "onExhausted", "type"];
	return closed(entries, {
		...because(`does not belong on a ${kind} stage. Remove it.`, others),
		...unsupported("profileRole"),
	});
}

const OLD_SUPPORT =
	'is no longer a type. Remove "type", and move the helper to support.uses and its options to support.options.';
const OLD_TYPES = {
	transform: OLD_SUPPORT,
	support: OLD_SUPPORT,
	task: 'is now called "single".',
	parallel: 'is not a type. Give each parallel stage "after": [].',
};

const child: v.GenericSchema<unknown> = v.lazy(() => stageShape);
const MAX_STAGES = 1000;
const stageList = v.pipe(listOf(child), v.minLength(1, "needs at least one stage."));
const tooMany = v.never(
	`has more than the limit of ${MAX_STAGES} stages. Use a foreach for a list of work.`,
);
const children = picking(stageList, (input) =>
	Array.isArray(input) && input.length > MAX_STAGES ? tooMany : stageList,
);
const { agent: _agent, tools: _tools, ...dagSettings } = settings;

const endless = v.never(
	"null, for no limit, is a later pi-workflow feature that piw does not support. Give a number.",
);

const KINDS = {
	single: stageOf("single", { ...common, type: v.literal("single") }),
	reduce: stageOf("reduce", { ...common, type: v.literal("reduce") }),
	foreach: stageOf("foreach", {
		...common,
		type: v.literal("foreach"),
		from: foreachFrom,
		each: closed(
			{ ...eachSettings, prompt: text, role: names, textFields: v.optional(listOf(text)) },
			unsupported("itemIdentityPath", "itemPayloadPath", "fast"),
		),
	}),
	support: stageOf("support", {
		...common,
		support: closed({
			uses: fileRef("mjs"),
			options: v.optional(anyJson),
			reuse: v.optional(flag),
			reads: v.optional(oneOf(["sources"])),
			interim: v.optional(flag),
		}),
	}),
	shell: stageOf("shell", {
		...edges,
		...commandOptions,
		type: v.literal("shell"),
		command: text,
		cwd: settings.cwd,
		writable: settings.writable,
		maxRuntimeMs: settings.maxRuntimeMs,
		worktreePolicy: settings.worktreePolicy,
		worktreeSetup: settings.worktreeSetup,
		worktreeFiles: settings.worktreeFiles,
		runsOn: settings.runsOn,
		worktreeBase: common.worktreeBase,
	}),
	checkpoint: stageOf("checkpoint", {
		...edges,
		...checkpointOptions,
		type: v.literal("checkpoint"),
		prompt: text,
		show: v.optional(listOf(dotPath)),
	}),
	dag: stageOf("dag", {
		...edges,
		...dagSettings,
		type: v.literal("dag"),
		injectRuntimeTask: v.optional(flag),
		stages: children,
		outputFrom: v.optional(text),
	}),
	loop: stageOf("loop", {
		...common,
		type: v.literal("loop"),
		stages: children,
		until: condition,
		maxRounds: picking(count, (input) => (input === null ? endless : count)),
		progressPath: v.optional(dotPath),
		onExhausted: v.optional(child),
	}),
	dynamic: stageOf("dynamic", {
		...edges,
		...data,
		type: v.literal("dynamic"),
		dynamic: dynamicShape,
	}),
};

const TYPES = [
	"single",
	"foreach",
	"reduce",
	"shell",
	"checkpoint",
	"dag",
	"loop",
	"dynamic",
] as const;
const unknownKind = v.object(
	{ type: oneOf(TYPES, OLD_TYPES) },
	`is required, unless the stage has "support". Choose from: ${TYPES.join(", ")}.`,
);

export const stageShape: v.GenericSchema<unknown> = picking(
	v.union(Object.values(KINDS)),
	(input) => {
		if (!isJsonObject(input)) return KINDS.single;
		const type = TYPES.find((known) => known === input.type);
		if (type) return KINDS[type];
		return "support" in input && !("type" in input) ? KINDS.support : unknownKind;
	},
);

const role = closed({
	fromAgent: v.optional(text),
	includeSections: v.optional(listOf(text)),
	excludeSections: v.optional(listOf(text)),
	prompt: v.optional(anyText),
	maxChars: v.optional(count),
});

export const specShape = closed(
	{
		$schema: v.optional(anyText),
		schemaVersion: v.literal(1, "must be the number 1."),
		name: v.optional(text),
		description: v.optional(anyText),
		defaultTask: v.optional(text),
		input: v.optional(anyJson),
		defaults: v.optional(
			closed({
				...settings,
				backend: v.optional(
					closed({ type: v.optional(oneOf(["local-pi"])), mode: v.optional(oneOf(["headless"])) }),
				),
			}),
		),
		roles: v.optional(mapOf(text, role)),
		artifactGraph: closed({
			stages: children,
			maxConcurrency: v.optional(count),
			failFast: v.optional(flag),
			cancelSiblingsOnFailure: v.optional(flag),
			cancelDescendantsOnParentFailure: v.optional(flag),
		}),
	},
	{
		...unsupported("executionProfiles", "defaultExecutionProfile", "routing", "goal"),
		catalog: 'is no longer used. Put "name" and "description" at the top.',
		stages: 'belongs inside "artifactGraph".',
	},
);

type Kinds = { [K in keyof typeof KINDS]: v.InferOutput<(typeof KINDS)[K]> };

export type AgentStageSpec = Kinds["single"] | Kinds["reduce"];
export type ForeachSpec = Kinds["foreach"];
export type SupportSpec = Kinds["support"] & { type?: undefined };
export type ShellSpec = Kinds["shell"];
export type DynamicStageSpec = Kinds["dynamic"];
export type DagSpec = Omit<Kinds["dag"], "stages"> & { stages: StageSpec[] };
export type LoopSpec = Omit<Kinds["loop"], "stages" | "onExhausted"> & {
	stages: StageSpec[];
	onExhausted?: StageSpec;
};
export type StepSpec = AgentStageSpec | SupportSpec | ShellSpec | Kinds["checkpoint"];
export type StageSpec = StepSpec | ForeachSpec | DagSpec | LoopSpec | DynamicStageSpec;

/** What a stage takes from the levels around it, unless it says otherwise. */
export type Settings = Pick<
	AgentStageSpec,
	keyof typeof settings | "role" | "injectRuntimeTask" | "worktreeBase"
>;
export type RoleSpec = v.InferOutput<typeof role>;
export type Spec = v.InferOutput<typeof specShape> & { artifactGraph: { stages: StageSpec[] } };
