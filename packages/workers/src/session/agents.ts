import { existsSync } from "node:fs";
import type { AgentSession, Skill, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { AgentSettings, ConversationHost, ResolvedModel } from "@piw/engine/internal";
import { SetupError } from "../base/setup-error.ts";
import { remember } from "../base/waiting.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import type { PiReply } from "../pi/sdk.ts";
import type { Access, Backend } from "./access.ts";
import { type AgentPlan, describePlan, planAgent, planKey } from "./agent-plan.ts";
import { continueSession } from "./continuation.ts";
import {
	converse,
	type Listener,
	type Memory,
	type ResumableConversation,
} from "./conversation.ts";
import {
	applyGuards,
	borrowTool,
	findMcpTools,
	isMcpTool,
	judgeCall,
	SharedSession,
} from "./guards.ts";
import { type History, readHistory } from "./history.ts";
import { startSession } from "./pi-session.ts";
import { recordSession } from "./recorder.ts";
import { followCheckout, steadyPrompt } from "./steady-prompt.ts";
import { clearCalls, onlyReads, portedTools, toPiTool } from "./tools.ts";
import { commandRequest, resolveAsPi } from "./workspace.ts";

/** The owner of the run, as a session sees it from the same process or from a child. */
export interface Owner
	extends Listener,
		Pick<ConversationHost, "tools" | "history" | "wasHeld" | "record" | "onStderr">,
		Required<Pick<ConversationHost, "interjections" | "confirm">> {
	access: Omit<Access, "close">;
	onReply?(reply: PiReply): void;
}

export interface Agents {
	check(settings: AgentSettings): Promise<ResolvedModel>;
	/** The installed extensions that an agent with these settings cannot do without. */
	needs(settings: AgentSettings): Promise<string[]>;
	clearCommand: Backend["clearCommand"];
	open(settings: AgentSettings, owner: Owner): Promise<ResumableConversation>;
	/** Ends the guards and MCP servers now, and not a moment after their last use. */
	end(): Promise<void>;
}

async function loadSkills({ sdk, packages, projectDir }: PiRuntime): Promise<Skill[]> {
	const skillPaths = await packages.installed("skills");
	const agentDir = sdk.getAgentDir();
	return sdk.loadSkills({ cwd: projectDir, agentDir, skillPaths, includeDefaults: false }).skills;
}

/** Has a session record its turns, go on from stored ones, and take messages between requests. */
function keepTurns(
	session: AgentSession,
	history: History,
	settings: AgentSettings,
	owner: Owner,
): Memory {
	const { agent } = session;
	const { checkout } = settings;
	const isRepeatable = (name: string): boolean =>
		owner.tools.find((tool) => tool.name === name)?.repeatable ?? onlyReads(session, name);
	followCheckout(session, history, checkout);

	const { finishTurn } = agent;
	agent.finishTurn = async (turn, signal) => {
		const decision = await finishTurn?.(turn, signal);
		const isAsked = turn.toolResults.length > 0 && !signal?.aborted;
		for (const text of isAsked ? await owner.interjections() : [])
			agent.steer({ role: "user", content: [{ type: "text", text }], timestamp: Date.now() });
		return decision ?? undefined;
	};

	return {
		ownHeading: settings.ownHeading,
		hasHistory: history.entries.length > 0,
		recorder: recordSession(session, history, owner.record, { checkout, isRepeatable }),
		continuation: continueSession(session, history, {
			steady: steadyPrompt(history, settings),
			mayRun: (name) => owner.wasHeld === true || isRepeatable(name),
		}),
	};
}

/** The tools that take the place of Pi's own, or that come from a shared session. */
function toolsFor(
	runtime: PiRuntime,
	plan: Omit<AgentPlan, "notes">,
	cwd: string,
	{ access, confirm }: Owner,
	{ guards, mcp }: Partial<Record<"guards" | "mcp", AgentSession>>,
): Record<"ported" | "borrowed", ToolDefinition[]> {
	const open = plan.tools.filter((name) => !plan.supplied.includes(name));
	const place = (path: string): string => resolveAsPi(runtime.sdk, path, cwd);
	const wrapped = open.filter((name) => runtime.guards.wrappedTools.includes(name));
	const isPorted = ({ name }: ToolDefinition): boolean =>
		open.includes(name) && !wrapped.includes(name);
	return {
		ported: portedTools(runtime, cwd, access).filter(isPorted),
		borrowed: [
			...(guards ? wrapped.map((name) => borrowTool(guards, name, confirm, place)) : []),
			...(mcp ? open.filter(isMcpTool).map((name) => borrowTool(mcp, name, confirm)) : []),
		],
	};
}

/** Agents on Pi's SDK in this process. Every worker comes down to this, here or in a child. */
export function createAgents(runtime: PiRuntime): Agents {
	const plans = new Map<string, Promise<AgentPlan>>();
	const guarding = new SharedSession(runtime, { extensionPaths: runtime.guards.paths });
	const serving = new SharedSession(runtime, { extensionPaths: [], withMcp: true });
	async function findMcp(names: string[]): Promise<string[]> {
		if (!names.some(isMcpTool)) return [];
		const { session, release } = await serving.hold();
		return findMcpTools(session, names.filter(isMcpTool)).finally(release);
	}
	const planOf = (settings: AgentSettings): Promise<AgentPlan> =>
		remember(plans, planKey(settings), () => planAgent(runtime, settings, findMcp));
	let skills: Promise<Skill[]> | undefined;
	const installedSkills = (): Promise<Skill[]> => (skills ??= loadSkills(runtime));

	async function begin(
		settings: AgentSettings,
		owner: Owner,
		hold: (shared: SharedSession) => Promise<AgentSession>,
	): Promise<ResumableConversation> {
		const { cwd, inheritProjectContext = true, inheritSkills = true } = settings;
		if (!existsSync(cwd)) {
			throw new SetupError(`The agent's folder ${cwd} does not exist.`, "Correct its cwd.");
		}
		const { notes, ...plan } = await planOf(settings);
		const log = (text: string): void => owner.onStderr(`${text}\n`);
		for (const note of notes) log(note);
		const served = plan.tools.filter((name) => isMcpTool(name) && !plan.supplied.includes(name));
		const guards = runtime.guards.paths.length > 0 ? await hold(guarding) : undefined;
		const mcp = served.length > 0 ? await hold(serving) : undefined;
		if (mcp) await findMcpTools(mcp, served);
		const { ported, borrowed } = toolsFor(runtime, plan, cwd, owner, { guards, mcp });
		const history = readHistory(owner.history);
		const session = await startSession(runtime, {
			...settings,
			...plan,
			inheritProjectContext,
			entries: history.entries,
			skills: inheritSkills ? await installedSkills() : [],
			tools: [...plan.tools, ...owner.tools.map(({ name }) => name)],
			customTools: [...ported, ...borrowed, ...owner.tools.map(toPiTool)],
			onExtensionError: log,
		});
		const portedNames = ported.map(({ name }) => name);
		clearCalls(runtime.sdk, session, cwd, owner.access, portedNames);
		if (guards) applyGuards(session, guards, settings, owner);
		if (owner.onReply) {
			session.subscribe((event) => {
				if (event.type === "message_end" && event.message.role === "assistant") {
					owner.onReply?.(event.message);
				}
			});
		}
		return converse(runtime.sdk, session, owner, keepTurns(session, history, settings, owner));
	}

	return {
		check: async (settings) => describePlan(await planOf(settings), runtime.guards.wrappedTools),
		async needs(settings) {
			const { extensionPaths } = await planOf(settings);
			const sources = [...runtime.toolSources.values()].filter((path) =>
				extensionPaths.includes(path),
			);
			return [...new Set([...runtime.providerPaths, ...runtime.guards.paths, ...sources])];
		},
		async clearCommand(settings, command, confirm) {
			const guards = runtime.guards.paths.length > 0 ? await guarding.hold() : undefined;
			try {
				const args = { command };
				const call = { id: "command", name: "bash" };
				const verdict = guards && (await judgeCall(guards.session, settings, call, args, confirm));
				if (verdict?.block) throw new Error(`A guard refused the command. ${verdict.reason ?? ""}`);
				const prefix = runtime.settings.getShellCommandPrefix();
				const whole = prefix ? `${prefix}\n${args.command}` : args.command;
				return { ...commandRequest(runtime, whole, settings.cwd), ...args };
			} finally {
				guards?.release();
			}
		},
		end: async () => void (await Promise.all([guarding.end(), serving.end()])),
		async open(settings, owner) {
			const held: { release(): void }[] = [];
			const release = (): void => {
				for (const one of held.splice(0)) one.release();
			};
			const conversation = await begin(settings, owner, async (shared) => {
				const one = await shared.hold();
				held.push(one);
				return one.session;
			}).catch((error: unknown) => {
				release();
				throw error;
			});
			return {
				...conversation,
				// The process may exit next, and a refreshed token that was not saved would log the user out.
				close: () =>
					conversation
						.close()
						.finally(release)
						.then(() => runtime.models.settleCredentialWrites()),
			};
		},
	};
}
