import { existsSync } from "node:fs";
import type { Skill } from "@earendil-works/pi-coding-agent";
import type {
	AgentSettings,
	Conversation,
	ConversationHost,
	ResolvedModel,
	ToolUse,
} from "@piw/engine";
import { SetupError } from "../base/setup-error.ts";
import { remember } from "../base/waiting.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import type { PiReply } from "../pi/sdk.ts";
import { type AgentPlan, describePlan, planAgent, planKey } from "./agent-plan.ts";
import type { CommandRunner } from "./commands.ts";
import { converse, type Listener } from "./conversation.ts";
import { startSession } from "./pi-session.ts";
import { announceCalls, ownedBashTool, toPiTool } from "./tools.ts";

/** The owner of the run, as a session sees it from the same process or from a child. */
export interface Owner extends Listener, Pick<ConversationHost, "tools" | "onStderr"> {
	beforeTool(use: ToolUse): Promise<void>;
	runCommand: CommandRunner["run"];
	onReply?(reply: PiReply): void;
}

export interface Agents {
	check(settings: AgentSettings): Promise<ResolvedModel>;
	open(settings: AgentSettings, owner: Owner): Promise<Conversation>;
}

async function loadSkills({ sdk, packages, projectDir }: PiRuntime): Promise<Skill[]> {
	const skillPaths = await packages.installed("skills");
	const agentDir = sdk.getAgentDir();
	return sdk.loadSkills({ cwd: projectDir, agentDir, skillPaths, includeDefaults: false }).skills;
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
			const session = await startSession(runtime, {
				...settings,
				...plan,
				inheritProjectContext,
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
			const conversation = converse(runtime.sdk, session, owner);
			return {
				...conversation,
				// The process may exit next, and a refreshed token that was not saved would log the user out.
				close: () => conversation.close().then(() => runtime.models.settleCredentialWrites()),
			};
		},
	};
}
