import type {
	ExtensionAPI,
	ExtensionContext,
	SessionStartEvent,
	ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { hasStore } from "@piw/host/has-store";
import { registerCards, toolCards } from "./pi/cards.ts";
import type { PiModules } from "./pi/modules.ts";
import { openProjects } from "./runs/open-projects.ts";
import type { Session } from "./session.ts";
import { TOOL_DEFINITIONS } from "./tool-definitions.ts";

/** Lets Pi draw its first screen before the engine loads. */
const AFTER_START_MS = 200;

/**
 * Adds the commands, the tools and the cards to Pi. This is all that a start of Pi pays for: the
 * engine loads on first use, or when the project has runs to look at.
 */
export function registerWorkflows(pi: ExtensionAPI, modules: PiModules): void {
	let started: ExtensionContext | undefined;
	let opening: Promise<Session> | undefined;
	/** Set when the session has runs to catch up with, as soon as the engine has loaded. */
	let greeting: SessionStartEvent["reason"] | undefined;
	let timer: NodeJS.Timeout | undefined;
	const open = (ctx: ExtensionContext): Promise<Session> => {
		clearTimeout(timer);
		opening ??= import("./session.ts").then(({ Session }) => {
			const session = new Session({ ...modules, pi, ctx: started ?? ctx });
			if (greeting && started) void session.greet(greeting);
			return session;
		});
		return opening;
	};

	registerCards(pi, modules);
	pi.registerCommand("workflow", {
		description: "Run, watch and control workflows (/workflow help)",
		getArgumentCompletions: async (line) => (started ? (await open(started)).complete(line) : null),
		handler: async (line, ctx) => (await open(ctx)).command(line),
	});
	pi.registerCommand("controller", {
		description: "List, apply and delete the resources of controllers (/controller --help)",
		getArgumentCompletions: async (line) =>
			started ? (await open(started)).complete(line, "controller ") : null,
		handler: async (line, ctx) => (await open(ctx)).command(`controller ${line}`),
	});
	for (const definition of TOOL_DEFINITIONS) {
		pi.registerTool<ToolDefinition["parameters"]>({
			...definition,
			...toolCards(definition.name, modules),
			executionMode: "sequential",
			execute: async (callId, input, signal, _onUpdate, ctx) =>
				(await open(ctx)).callTool(definition.name, input, { callId, signal }),
		});
	}

	pi.on("session_start", async ({ reason }, ctx) => {
		started = ctx;
		if (openProjects().size === 0 && !hasStore(ctx.cwd, modules.sdk.getAgentDir())) return;
		if (ctx.hasUI) {
			greeting = reason;
			// A failure to load shows on first use.
			const load = (): void => void open(ctx).catch(() => {});
			if (openProjects().size > 0) load();
			else timer = setTimeout(load, AFTER_START_MS);
		} else if (ctx.sessionManager.getEntries().some(({ type }) => type === "message")) {
			await (await open(ctx)).greet(reason);
		}
	});
	pi.on("session_shutdown", async ({ reason }) => {
		started = undefined;
		clearTimeout(timer);
		const session = await opening?.catch(() => undefined);
		await session?.close(reason);
	});
}
