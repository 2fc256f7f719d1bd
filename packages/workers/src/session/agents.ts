import { existsSync } from "node:fs";
import type { AgentSession, Skill } from "@earendil-works/pi-coding-agent";
import type { AgentSettings, ConversationHost, ResolvedModel } from "@piw/engine/internal";
import { SetupError } from "../base/setup-error.ts";
import { remember } from "../base/waiting.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import type { PiReply } from "../pi/sdk.ts";
import { type AgentPlan, describePlan, planAgent, planKey } from "./agent-plan.ts";
import type { CommandRunner } from "./commands.ts";
import { continueSession } from "./continuation.ts";
import {
	converse,
	type Listener,
	type Memory,
	type ResumableConversation,
} from "./conversation.ts";
import { type History, readHistory } from "./history.ts";
import { startSession } from "./pi-session.ts";
import { recordSession } from "./recorder.ts";
import { followCheckout, steadyPrompt } from "./steady-prompt.ts";
import { announceCalls, onlyReads, ownedBashTool, toPiTool } from "./tools.ts";

/** The owner of the run, as a session sees it from the same process or from a child. */
export interface Owner
	extends Listener,
		Pick<ConversationHost, "tools" | "history" | "onStderr">,
		Required<Pick<ConversationHost, "beforeTool" | "record" | "interjections">> {
	runCommand: CommandRunner["run"];
	onReply?(reply: PiReply): void;
}

export interface Agents {
	check(settings: AgentSettings): Promise<ResolvedModel>;
	open(settings: AgentSettings, owner: Owner): Promise<ResumableConversation>;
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
		hasHistory: history.entries.length > 0,
		recorder: recordSession(session, history, owner.record, { checkout, isRepeatable }),
		continuation: continueSession(session, history, {
			steady: steadyPrompt(history, settings),
			isRepeatable,
		}),
	};
}

/** Agents on Pi's SDK in this process. Every worker comes down to this, here or in a child. */
export function createAgents(runtime: PiRuntime): Agents {
	const plans = new Map<string, Promise<AgentPlan>>();
	const planOf = (settings: AgentSettings): Promise<AgentPlan> =>
		remember(plans, planKey(settings), () => planAgent(runtime, settings));
	let skills: Promise<Skill[]> | undefined;
	const installedSkills = (): Promise<Skill[]> => (skills ??= loadSkills(runtime));

	return {
		check: async (settings) => describePlan(await planOf(settings)),
		async open(settings, owner) {
			const { cwd, inheritProjectContext = true, inheritSkills = true } = settings;
			if (!existsSync(cwd)) {
				throw new SetupError(`The agent's folder ${cwd} does not exist.`, "Correct its cwd.");
			}
			const { notes, ...plan } = await planOf(settings);
			const log = (text: string): void => owner.onStderr(`${text}\n`);
			for (const note of notes) log(note);
			// Windows has no process groups, and so nothing to add to Pi's own tool.
			const ownsBash =
				plan.tools.includes("bash") && !plan.replacesBash && process.platform !== "win32";
			const history = readHistory(owner.history);
			const session = await startSession(runtime, {
				...settings,
				...plan,
				inheritProjectContext,
				entries: history.entries,
				skills: inheritSkills ? await installedSkills() : [],
				tools: [...plan.tools, ...owner.tools.map(({ name }) => name)],
				customTools: [
					...(ownsBash ? [ownedBashTool(runtime, cwd, owner.runCommand)] : []),
					...owner.tools.map(toPiTool),
				],
				onExtensionError: log,
			});
			announceCalls(runtime.sdk, session, cwd, owner.beforeTool);
			if (owner.onReply) {
				session.subscribe((event) => {
					if (event.type === "message_end" && event.message.role === "assistant") {
						owner.onReply?.(event.message);
					}
				});
			}
			const conversation = converse(
				runtime.sdk,
				session,
				owner,
				keepTurns(session, history, settings, owner),
			);
			return {
				...conversation,
				// The process may exit next, and a refreshed token that was not saved would log the user out.
				close: () => conversation.close().then(() => runtime.models.settleCredentialWrites()),
			};
		},
	};
}
