import { DEFAULT_MAX_RUNTIME_MS, type Placement, quote } from "@piw/tasks/internal";
import { quotedInputKeys } from "../spec/input-tokens.ts";
import type {
	AgentStageSpec,
	ForeachSpec,
	ShellSpec,
	StepSpec,
	SupportSpec,
} from "../spec/shape.ts";
import { compileAgent, compilePlacement } from "./agent.ts";
import type {
	AgentStage,
	AgentWork,
	ForeachStage,
	ShellStage,
	StepStage,
	SupportStage,
} from "./compiled.ts";
import { type CompileContext, type Position, setting, warnUnused } from "./context.ts";
import { compileCodeOutput, compileInputs, compileOutput } from "./data-rules.ts";

function compileDiff(
	context: CompileContext,
	{ diff }: Pick<AgentStageSpec, "diff">,
	{ at }: Position,
	{ follows, worktree }: Placement,
): true | undefined {
	if (diff && !follows && !worktree?.fromUpstream) {
		context.error(
			[...at, "diff"],
			"needs a stage that starts from the changes before it. Remove its worktreePolicy or worktreeBase.",
		);
	}
	return diff || undefined;
}

async function compileWork(
	context: CompileContext,
	spec: AgentStageSpec | ForeachSpec,
	position: Position,
): Promise<AgentWork> {
	const { layers, at } = position;
	const each = spec.type === "foreach" ? spec.each : undefined;
	const agent = compileAgent(
		context,
		each ? [...layers, { settings: each, at: [...at, "each"] }] : layers,
	);
	const prompt = [spec.prompt, each?.prompt].filter(Boolean).join("\n\n");
	if (/\$\{item[.[]/.test(prompt) || (!each && /\$\{item\}/.test(prompt))) {
		const promptAt = each ? [...at, "each", "prompt"] : [...at, "prompt"];
		context.warn(promptAt, `only a whole \${item}, in a foreach stage, is replaced.`);
	}
	if (prompt.trim() === "" && spec.type === "reduce") context.warn(at, 'has no "prompt".');
	return {
		agent,
		prompt,
		textFields: each?.textFields,
		showsTask: setting(layers, "injectRuntimeTask").value ?? spec.type === "single",
		inputKeys: setting(layers, "inputKeys").value,
		diff: compileDiff(context, spec, position, agent),
		inputs: compileInputs(context, spec, position),
		output: await compileOutput(context, spec.output, at),
	};
}

async function compileAgentStage(
	context: CompileContext,
	spec: AgentStageSpec,
	position: Position,
): Promise<AgentStage> {
	warnUnused(context, spec, position.at, spec.type, ["maxItems", "maxConcurrency"]);
	return { ...position.base, kind: spec.type, ...(await compileWork(context, spec, position)) };
}

export async function compileForeach(
	context: CompileContext,
	spec: ForeachSpec,
	position: Position,
): Promise<ForeachStage> {
	const { base, at, layers } = position;
	const { path, streaming } = spec.from;
	const work = await compileWork(context, spec, position);
	const source = context.stages.get(base.sources[0] ?? "");
	const streamingAt = [...at, "from", "streaming"];
	const needsSource = work.inputs.requiredReads.length > 0 || work.inputs.projection !== undefined;
	if (streaming?.enabled && source) {
		if (!("output" in source && source.output.partialPaths.includes(path))) {
			context.error(
				streamingAt,
				`add ${quote(path)} to output.partial.paths of ${quote(source.id)}.`,
			);
		} else if (needsSource) {
			context.warn(
				streamingAt,
				"has no effect: required reads and projections wait for the source.",
			);
		}
	}
	return {
		...base,
		kind: "foreach",
		...work,
		items: { source: source?.id ?? "", path, maxItems: spec.maxItems },
		streaming:
			streaming?.enabled && !needsSource ? { minChunk: streaming.minChunk ?? 1 } : undefined,
		width: setting(layers.slice(1), "maxConcurrency").value,
	};
}

async function compileSupport(
	context: CompileContext,
	spec: SupportSpec,
	position: Position,
): Promise<SupportStage> {
	const { base, at, layers } = position;
	const how = { isolates: false, runsCode: true };
	const placement = compilePlacement(context, layers, spec.worktreePolicy, how);
	warnUnused(context, spec, at, "support", [
		...["prompt", "injectRuntimeTask", "agent", "role", "model", "thinking", "tools", "readOnly"],
		...["approvalMode", "writable", "runsOn", "maxItems", "maxConcurrency"],
		...["inputPolicy", "sourceProjection", "inputKeys", "progressTool"],
	]);
	warnUnused(context, spec.output ?? {}, [...at, "output"], "support", ["partial"]);
	return {
		...base,
		kind: "support",
		...spec.support,
		codeHash: context.code(spec.support.uses, [...at, "support", "uses"]),
		cwd: setting(layers, "cwd").value,
		...placement,
		diff: compileDiff(context, spec, position, placement),
		maxRuntimeMs: setting(layers, "maxRuntimeMs").value ?? DEFAULT_MAX_RUNTIME_MS,
		output: await compileCodeOutput(context, spec.output, at),
	};
}

function compileShell(
	context: CompileContext,
	spec: ShellSpec,
	{ base, at, layers }: Position,
): ShellStage {
	const { command, progress, tests, allowFailure, keepChanges, reuse, maxOutputChars } = spec;
	const policy = setting(layers, "worktreePolicy").value;
	if (policy === "off" && keepChanges === false) {
		context.error([...at, "keepChanges"], 'cannot be false, since worktreePolicy is "off".');
	}
	for (const key of quotedInputKeys(command)) {
		context.error(
			[...at, "command"],
			`\${input.${key}} is in single quotes, where the shell would not read it. Use double quotes.`,
		);
	}
	const shell = {
		...{ command, progress, tests, allowFailure, keepChanges, reuse, maxOutputChars },
		cwd: setting(layers, "cwd").value,
		writable: setting(layers, "writable").value,
		...compilePlacement(context, layers, policy, { isolates: true, runsCode: true }),
		maxRuntimeMs: setting(layers, "maxRuntimeMs").value ?? DEFAULT_MAX_RUNTIME_MS,
	};
	return { ...base, kind: "shell", shell };
}

/** Compiles a stage that is one task. */
export async function compileStep(
	context: CompileContext,
	spec: StepSpec,
	position: Position,
): Promise<StepStage> {
	if (spec.type === undefined) return compileSupport(context, spec, position);
	if (spec.type === "shell") return compileShell(context, spec, position);
	if (spec.type !== "checkpoint") return compileAgentStage(context, spec, position);
	const { prompt, choices, allowOther, show = ["$.digest"] } = spec;
	return { ...position.base, kind: "checkpoint", prompt, choices, allowOther, show };
}
