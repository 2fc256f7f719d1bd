import type { AgentSettings, ResolvedModel, ThinkingLevel } from "@piw/engine/internal";
import { SetupError } from "../base/setup-error.ts";
import { isPiwExtension } from "../pi/extensions.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import { modelName, type PiModel, type PiThinking } from "../pi/sdk.ts";
import { findModel, isPriced, listNames, noUsableModel } from "./models.ts";
import { endSession, startSession } from "./pi-session.ts";

const BUILT_IN = ["read", "grep", "find", "ls", "edit", "write", "bash"];

/** What some settings come to on this Pi. */
export interface AgentPlan {
	model: PiModel;
	thinking: PiThinking;
	tools: string[];
	extensionPaths: string[];
	/** An extension supplies `bash`, perhaps to sandbox it, and must not be overridden. */
	replacesBash: boolean;
	/** Those of `tools` that a named extension supplies. */
	supplied: string[];
	/** Where the plan departs from the settings, for the task's log. */
	notes: string[];
}

/** Equal for settings that have the same plan. */
export function planKey(settings: AgentSettings): string {
	const { model, thinking, tools, optionalTools, extensions } = settings;
	return JSON.stringify([model, thinking, tools, optionalTools, extensions]);
}

/** `wrapped` are the tools that the user's guards take the place of. */
export function describePlan(plan: AgentPlan, wrapped: readonly string[] = []): ResolvedModel {
	const { model, thinking, tools, replacesBash, supplied } = plan;
	const isReplaced = (name: string): boolean =>
		BUILT_IN.includes(name) && (supplied.includes(name) || wrapped.includes(name));
	const isLoose = (replacesBash && tools.includes("bash")) || tools.includes("powershell");
	return {
		model: modelName(model),
		thinking: thinking as ThinkingLevel,
		priced: isPriced(model),
		...(isLoose && { unconfined: true }),
		...(tools.some(isReplaced) && { staysLocal: true }),
	};
}

/** Gives those of the names that the user's MCP servers supply. */
type McpFinder = (names: string[]) => Promise<string[]>;

interface Probe {
	/** Where each tool comes from. */
	known: Map<string, string>;
	active: string[];
	model?: PiModel;
	thinking: PiThinking;
}

/** Starts and ends a session, with no request, to see what Pi makes of a set-up. */
async function probe(
	runtime: PiRuntime,
	setup: { extensionPaths: string[]; model?: PiModel; thinking?: PiThinking },
): Promise<Probe> {
	const errors: string[] = [];
	const session = await startSession(runtime, {
		...setup,
		cwd: runtime.projectDir,
		onExtensionError: (text) => errors.push(text),
	});
	const found = {
		known: new Map(session.getAllTools().map(({ name, sourceInfo }) => [name, sourceInfo.source])),
		active: session.getActiveToolNames(),
		model: session.model,
		thinking: session.thinkingLevel,
	};
	const [error] = errors;
	await endSession(session);
	if (error) {
		throw new SetupError(
			`An extension failed to start: ${error}.`,
			"Fix it, or take it out of the workflow.",
		);
	}
	return found;
}

async function planTools(
	runtime: PiRuntime,
	{ tools: wanted, optionalTools = {}, extensions = [] }: AgentSettings,
	findMcp: McpFinder,
): Promise<Omit<AgentPlan, "model" | "thinking">> {
	const paths = new Set<string>();
	const absent: string[] = [];
	for (const source of extensions) {
		const files = await runtime.packages.resolve(source);
		if (files.length === 0) absent.push(source);
		for (const file of files) paths.add(file);
	}
	const load = (): Promise<Probe> => {
		if (![...paths].some(isPiwExtension)) return probe(runtime, { extensionPaths: [...paths] });
		throw new SetupError(
			"An agent cannot load piw's own extension or use its tools.",
			"Take them out of the workflow.",
		);
	};
	let { known, active } = await load();

	/** Turns to the user's installed extensions for the tools that are still missing. */
	async function missingOf(names: string[]): Promise<string[]> {
		const before = paths.size;
		for (const name of names) {
			const source = !known.has(name) && runtime.toolSources.get(name);
			if (source) paths.add(source);
		}
		if (paths.size > before) ({ known } = await load());
		const lacking = names.filter((name) => !known.has(name));
		const served = await findMcp(lacking);
		return lacking.filter((name) => !served.includes(name));
	}

	const spared = (await missingOf(wanted ?? [])).filter((n) => Object.hasOwn(optionalTools, n));
	const fallbacks = (name: string): string[] => optionalTools[name] ?? [];
	const tools = (wanted ?? active).flatMap((n) => (spared.includes(n) ? fallbacks(n) : [n]));
	const missing = await missingOf(tools);

	// The settings do not say which tool an extension is for, so one that is absent is excused only
	// by an optional tool that is absent too.
	if (absent.length > 0 && (missing.length > 0 || spared.length === 0)) {
		throw new SetupError(
			`There is no extension at ${listNames(absent)}.`,
			`Give a path that exists from ${runtime.projectDir}, or add the package with \`pi install\`.`,
		);
	}
	if (missing.length > 0) {
		throw new SetupError(
			`Pi has no tool named ${listNames(missing)}; it has ${[...known.keys()].join(", ")}.`,
			"Correct the name, name the extension that supplies it, or mark the tool optional.",
		);
	}
	const notes = [
		...absent.map((source) => `There is no extension at ${source}.`),
		...spared.map((name) => {
			const others = listNames(fallbacks(name));
			return `The optional tool ${name} is missing${others && `; in its place: ${others}`}.`;
		}),
	];
	const replacesBash = known.get("bash") !== "builtin";
	const supplied = tools.filter((name) => (known.get(name) ?? "builtin") !== "builtin");
	return { tools: [...new Set(tools)], extensionPaths: [...paths], replacesBash, supplied, notes };
}

async function planModel(
	runtime: PiRuntime,
	settings: AgentSettings,
): Promise<Pick<AgentPlan, "model" | "thinking" | "notes">> {
	// Asking also brings the list up to date with providers that were registered just now.
	if ((await runtime.models.getAvailable()).length === 0 && !settings.model) throw noUsableModel();
	const reference = settings.model || runtime.defaultModel;
	const found = reference ? findModel(runtime.models, reference) : undefined;
	const asked = settings.thinking ?? found?.thinking;
	const { model, thinking } = await probe(runtime, {
		extensionPaths: [],
		model: found?.model,
		thinking: asked ?? (settings.model ? undefined : runtime.defaultThinking),
	});
	if (!model) throw noUsableModel();
	const notes =
		asked && asked !== thinking
			? [`${modelName(model)} has no thinking level ${asked}; it runs at ${thinking}.`]
			: [];
	return { model, thinking, notes };
}

/** Rejects with a `SetupError` when the settings name something that this Pi does not have. */
export async function planAgent(
	runtime: PiRuntime,
	settings: AgentSettings,
	findMcp: McpFinder,
): Promise<AgentPlan> {
	try {
		// The tools come first, because their extensions may register the model's provider.
		const tools = await planTools(runtime, settings, findMcp);
		const model = await planModel(runtime, settings);
		return { ...tools, ...model, notes: [...tools.notes, ...model.notes] };
	} catch (error) {
		if (!(error instanceof SetupError) || runtime.loadProblems.length === 0) throw error;
		const context = `Pi also reported: ${runtime.loadProblems.join("; ")}`;
		throw new SetupError(error.problem, `${error.fix}\n${context}`);
	}
}
