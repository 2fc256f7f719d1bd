import { SCHEMAS } from "@piw/kit";
import type { ArtifactName, InputRules, OutputRules, ReadRule } from "@piw/tasks/internal";
import { DEFAULT_OUTPUT, type Place, quote, suggest } from "@piw/tasks/internal";
import type { OutputSpec } from "../spec/field-shapes.ts";
import type { AgentStageSpec } from "../spec/shape.ts";
import type { CompileContext, Position } from "./context.ts";

/** The output rules of a stage that is no agent: a helper or a controller. */
export function compileCodeOutput(
	context: CompileContext,
	output: OutputSpec | undefined,
	stageAt: Place,
): Promise<OutputRules> {
	if (output?.checkQuotes) {
		context.error([...stageAt, "output", "checkQuotes"], "is only for a stage that is an agent.");
	}
	return compileOutput(context, output, stageAt);
}

export async function compileOutput(
	context: CompileContext,
	output: OutputSpec | undefined,
	stageAt: Place,
): Promise<OutputRules> {
	const ref = output?.controlSchema;
	return {
		controlSchema: ref
			? (SCHEMAS[ref.replace(/^kit:/, "")] ??
				(await context.schema(ref, [...stageAt, "output", "controlSchema"])))
			: undefined,
		checkQuotes: output?.checkQuotes,
		analysisRequired: output?.analysis?.required ?? DEFAULT_OUTPUT.analysisRequired,
		refsRequired: output?.refs?.required ?? DEFAULT_OUTPUT.refsRequired,
		minRefs: output?.refs?.minItems ?? DEFAULT_OUTPUT.minRefs,
		maxDigestChars: output?.maxDigestChars ?? DEFAULT_OUTPUT.maxDigestChars,
		partialPaths: output?.partial?.paths ?? [],
	};
}

/** Finds the source that a read means: a sibling's name is tried before a qualified one. */
function qualifySource(
	context: CompileContext,
	{ base }: Position,
	name: string,
): string | undefined {
	const steps = base.container?.split(".") ?? [];
	for (let depth = steps.length; depth >= 0; depth--) {
		const qualified = [...steps.slice(0, depth), name].join(".");
		const id = context.dags.find((dag) => dag.id === qualified)?.output ?? qualified;
		const isSource = (source: string): boolean => {
			const kind = context.stages.get(source)?.kind;
			const hasChildren = kind === "foreach" || kind === "loop" || kind === "dynamic";
			return (
				id === source || id === `${source}.main` || (hasChildren && id.startsWith(`${source}.`))
			);
		};
		if (base.sources.some(isSource)) return id;
	}
	return undefined;
}

function compileRead(
	context: CompileContext,
	position: Position,
	entry: string | ReadRule,
	at: Place,
): ReadRule {
	const dot = typeof entry === "string" ? entry.lastIndexOf(".") : -1;
	const rule: ReadRule =
		typeof entry === "string"
			? { source: entry.slice(0, dot), artifact: entry.slice(dot + 1) as ArtifactName }
			: entry;
	if (rule.path === undefined && (rule.maxChars ?? rule.maxItems) !== undefined) {
		context.error(at, '"maxChars" and "maxItems" need a "path". Use "$" for the whole artifact.');
	}
	if (rule.path !== undefined && rule.artifact !== "control" && rule.artifact !== "refs") {
		context.error([...at, "path"], "only the JSON artifacts, control and refs, take a path.");
	}
	if (rule.mustNotTruncate === false) {
		context.warn([...at, "mustNotTruncate"], "has no effect: a truncated read never counts.");
	}
	const source = qualifySource(context, position, rule.source);
	if (source === undefined) {
		const hint = suggest(rule.source, position.base.sources) || ' Add it to "from".';
		context.error(at, `${quote(rule.source)} is not a source of this stage.${hint}`);
	}
	return { ...rule, source: source ?? rule.source };
}

export function compileInputs(
	context: CompileContext,
	{ inputPolicy = {}, sourceProjection }: Pick<AgentStageSpec, "inputPolicy" | "sourceProjection">,
	position: Position,
): InputRules {
	const at = [...position.at, "inputPolicy"];
	const requiredReads = (["requiredReads", "requiredReadPolicy"] as const).flatMap((key) =>
		(inputPolicy[key] ?? []).map((entry, i) =>
			compileRead(context, position, entry, [...at, key, i]),
		),
	);
	const artifactAccess = inputPolicy.artifactAccess !== "none";
	if (!artifactAccess && (requiredReads.length > 0 || sourceProjection)) {
		context.error(
			[...at, "artifactAccess"],
			'"none" hides the sources, so it cannot go with required reads or a sourceProjection.',
		);
	}
	const { preload } = inputPolicy;
	if (preload && requiredReads.length === 0) {
		context.warn([...at, "preload"], "has no effect without required reads.");
	}
	const { include = [], text, maxChars } = sourceProjection ?? {};
	const projection = include.length > 0 || text?.length ? { include, text, maxChars } : undefined;
	return { artifactAccess, projection, requiredReads, preload };
}
