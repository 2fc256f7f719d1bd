import type { AgentDefinition, ToolObject } from "@piw/tasks/internal";
import {
	type Block,
	type CompiledAgent,
	canWrite,
	DEFAULT_MAX_RUNTIME_MS,
	firstChoice,
	hasShell,
	type Place,
	type Placement,
	quote,
	selectTools,
	suggest,
} from "@piw/tasks/internal";
import { type AgentContext, type Layer, setting } from "./context.ts";

export function findAgent(
	context: AgentContext,
	name: string,
	at: Place,
): AgentDefinition | undefined {
	const agent = context.agents.find(({ aliases }) => aliases.includes(name));
	if (agent && !agent.problem) return agent;
	const known = context.agents.flatMap(({ aliases }) => aliases);
	context.error(
		at,
		agent
			? `agent ${quote(name)} (${agent.file}) cannot be used: ${agent.problem}`
			: `no agent ${quote(name)}.${suggest(name, known) || ` Write one in .pi/agents.`}`,
	);
	return undefined;
}

function blockFor(tools: ToolObject[] | undefined, asks: boolean): Block | undefined {
	const named = (test: (tool: ToolObject) => boolean): string =>
		(tools ?? []).flatMap((tool) => (test(tool) ? quote(tool.name) : [])).join(", ");
	const unclassified = named((tool) => !tool.classification);
	const writing = tools
		? named((tool) => tool.classification !== "read-only")
		: "Pi's default tools";
	if (unclassified) {
		const message = `What ${unclassified} can do is unknown. List the tool as an object with a "classification".`;
		return { detail: "needs_attention", message };
	}
	if (asks && writing) {
		const message = `approvalMode is "on-request", so a person must approve the use of ${writing}.`;
		return { detail: "pending_approval", message };
	}
	return undefined;
}

/** `isolates` says that the work may write, and `runsCode` that a set-up could matter to it. */
export function compilePlacement(
	context: AgentContext,
	layers: readonly Layer[],
	policy: "auto" | "on" | "off" | undefined,
	{ isolates, runsCode }: { isolates: boolean; runsCode: boolean },
): Placement {
	const base = setting(layers, "worktreeBase");
	const setup = setting(layers, "worktreeSetup").value;
	const fromUpstream = base.value === "upstream";
	const follows = policy !== "off" && base.value === undefined;
	const worktreeFiles = setting(layers, "worktreeFiles").value;
	const runsOn = setting(layers, "runsOn").value;
	const more = { ...(worktreeFiles && { worktreeFiles }), ...(runsOn && { runsOn }) };
	if (policy === "on" || (policy !== "off" && (isolates || fromUpstream))) {
		return { worktree: { setup, fromUpstream }, ...(follows && { follows: { setup } }), ...more };
	}
	if (fromUpstream) context.error(base.at, 'needs a worktree, but worktreePolicy is "off".');
	const ownSetup = setting(layers.slice(-1), "worktreeSetup");
	if (follows) return { follows: { setup: runsCode ? setup : ownSetup.value }, ...more };
	for (const { value, at } of [ownSetup, setting(layers.slice(-1), "worktreeFiles")])
		if (value) context.warn(at, "has no effect on a stage that gets no worktree.");
	return more;
}

function compileRoleNames(context: AgentContext, layers: readonly Layer[]): string[] {
	const known = context.roles.map(({ name }) => name);
	const { value = known, at } = setting(layers, "role");
	const names = [value].flat();
	for (const name of names.filter((name) => !known.includes(name))) {
		context.error(at, `no role ${quote(name)}.${suggest(name, known)}`);
	}
	return names;
}

/** `layers` starts with the spec's `defaults`, and ends with the most specific settings. */
export function compileAgent(context: AgentContext, layers: readonly Layer[]): CompiledAgent {
	const { value: name = "scout", at: agentAt } = setting(layers, "agent");
	const found = findAgent(context, name, agentAt);
	const agent = found ?? { name, aliases: [], scope: "project", file: "", systemPrompt: "" };
	const stageAt = layers.at(-1)?.at ?? [];
	const lists = layers.flatMap(({ settings }) => (settings.tools ? [settings.tools] : []));
	const readOnly = setting(layers, "readOnly").value ?? agent.readOnly ?? false;
	const { tools, fallbacks, errors } = selectTools(agent, lists, readOnly);
	const all = tools && [...tools, ...fallbacks];
	const approval = setting(layers, "approvalMode").value ?? agent.approvalMode;
	const block = blockFor(all, approval === "on-request");
	if (found) {
		const toolsAt = setting(layers, "tools").at;
		for (const { index, message } of errors) {
			context.error(lists.length > 0 ? [...toolsAt, index] : agentAt, message);
		}
		const left = lists.length === 0 && agent.onRequest;
		const unknown = left
			? [
					`it runs without ${left.map(quote).join(", ")}, which it gets only if the spec's "tools" describes them.`,
				]
			: [];
		for (const note of [...unknown, ...(agent.notes ?? [])])
			context.warn(agentAt, `agent ${quote(name)}: ${note}`);
		const refused = all?.find(({ name }) => name === "edit" || name === "write");
		if (readOnly && refused && !hasShell({ tools, fallbackTools: fallbacks })) {
			context.warn(stageAt, `is readOnly, so ${quote(refused.name)} can change no file.`);
		}
	}
	const asked = setting(layers, "worktreePolicy");
	if (agent.isolation && asked.value === "off") {
		context.error(asked.at, `cannot be "off", since ${agent.file} says "isolation: worktree".`);
	}
	const policy = agent.isolation ? "on" : asked.value;
	const writes = canWrite({ tools, fallbackTools: fallbacks });
	return {
		name: agent.name,
		file: agent.file,
		systemPrompt: agent.systemPrompt,
		systemPromptMode: agent.systemPromptMode,
		inheritProjectContext: agent.inheritProjectContext,
		inheritSkills: agent.inheritSkills,
		maxTurns: agent.maxTurns,
		pinned: firstChoice([...layers.map(({ settings }) => settings).reverse(), agent]),
		tools,
		fallbackTools: fallbacks,
		...(readOnly && writes && { readOnly }),
		writable: setting(layers, "writable").value,
		...(setting(layers, "progressTool").value === false && { progressTool: false }),
		roles: compileRoleNames(context, layers),
		cwd: setting(layers, "cwd").value,
		...compilePlacement(context, layers, policy, {
			isolates: !readOnly || hasShell({ tools, fallbackTools: fallbacks }),
			runsCode: writes,
		}),
		maxRuntimeMs: setting(layers, "maxRuntimeMs").value ?? DEFAULT_MAX_RUNTIME_MS,
		block: found && block,
	};
}
