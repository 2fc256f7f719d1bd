// Agent files are often written for Claude Code. This says the same in piw's terms.

import type { JsonObject, JsonValue } from "@piw/engine";
import { distance } from "fastest-levenshtein";
import { quote } from "../values/text.ts";
import { BUILT_IN_CLASSES, DEFAULT_CEILING } from "./tools.ts";

/** Ours for each of Claude Code's tools. Those with none do nothing that a workflow's agent needs. */
const TOOLS = new Map<string, string[]>([
	["Read", ["read"]],
	["NotebookRead", ["read"]],
	["Grep", ["grep"]],
	["Glob", ["find"]],
	["LS", ["ls"]],
	["Edit", ["edit"]],
	["MultiEdit", ["edit"]],
	["Write", ["write"]],
	["Bash", ["bash"]],
	["WebSearch", ["workflow_web_search"]],
	["WebFetch", ["workflow_web_fetch_source", "workflow_web_source_read"]],
	...[
		...[
			"Agent",
			"Task",
			"TaskCreate",
			"TaskGet",
			"TaskList",
			"TaskOutput",
			"TaskStop",
			"TaskUpdate",
		],
		...["TodoRead", "TodoWrite", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "SendMessage"],
		...[
			"BashOutput",
			"KillBash",
			"KillShell",
			"NotebookEdit",
			"Skill",
			"SlashCommand",
			"ToolSearch",
		],
	].map((name): [string, string[]] => [name, []]),
]);

/** Keys that restrict an agent, in any spelling, by what they are here. */
const KEYS = new Map([
	...["tools", "tool", "allowedtools"].map((key) => [key, "tools"] as const),
	...["disallowedtools", "deniedtools", "denytools", "excludetools"].map(
		(key) => [key, "disallowedTools"] as const,
	),
	...["readOnly", "permissionMode", "approvalMode", "isolation", "maxTurns"].map(
		(key) => [key.toLowerCase(), key] as const,
	),
]);
/** Restrictions that nothing here could enforce. */
const UNENFORCEABLE = /^(hooks|permissions?|sandbox.*|.*tools|.*paths|maxsteps)$/;
/** The modes that take nothing away, beyond what is asked of a person in a chat. */
const OPEN_MODES = ["default", "acceptEdits", "auto", "bypassPermissions"];

const isEmpty = (value: JsonValue): boolean =>
	!value || (typeof value === "object" && Object.keys(value).length === 0);

/** The entries of a list, as in `Read, Bash(git diff:*)`. Throws if it is no list of names. */
function entriesOf(key: string, value: JsonValue): string[] {
	const list = [value].flat();
	if (!list.every((entry) => typeof entry === "string"))
		throw new Error(`${key}: must be a list of names.`);
	return list.flatMap((entry) => entry.match(/[^\s,()[\]"']+(\s?\([^)]*\)?)?/g) ?? []);
}

const nameOf = (entry: string): string => entry.replace(/\s?\(.*/s, "");

function oursFor(name: string): string[] | undefined {
	if (BUILT_IN_CLASSES.has(name)) return [name];
	return [...TOOLS].find(([theirs]) => theirs.toLowerCase() === name.toLowerCase())?.[1];
}

function respell(given: JsonObject): JsonObject {
	const fields: JsonObject = {};
	for (const [key, value] of Object.entries(given)) {
		const plain = key.toLowerCase().replaceAll(/[-_ ]/g, "");
		const name = KEYS.get(plain) ?? key;
		if (Object.hasOwn(fields, name))
			throw new Error(`${key}: says "${name}" a second time. Keep one.`);
		if (!KEYS.has(plain) && UNENFORCEABLE.test(plain) && !isEmpty(value)) {
			throw new Error(
				`${key}: piw cannot enforce this, and will not run the agent without it. Copy the file to .pi/agents and remove the key.`,
			);
		}
		// A slip here would leave the agent with every tool.
		if (!KEYS.has(plain) && distance(plain, "tools") === 1)
			throw new Error(`${key}: did you mean "tools"?`);
		fields[name] = value;
	}
	return fields;
}

/** The tools that an agent gets, and those that it may have only if a spec describes them. */
function translateTools(fields: JsonObject, isClaudes: boolean, notes: string[]): JsonObject {
	const listed = fields.tools === undefined ? undefined : entriesOf("tools", fields.tools);
	const denied = entriesOf("disallowedTools", fields.disallowedTools ?? []);
	const isAll = !listed || listed.includes("*") || /^all( tools)?$/i.test(listed.join(" "));
	const onlyReads = fields.permissionMode === "plan" || (isAll && fields.readOnly === true);
	if (isAll && denied.length === 0 && !onlyReads) return {};
	const entries = isAll ? DEFAULT_CEILING : listed;
	const isForeign = isClaudes || [...entries, ...denied].some((entry) => TOOLS.has(nameOf(entry)));
	const translate = (entry: string): string[] =>
		(isForeign ? oursFor(nameOf(entry)) : undefined) ?? [nameOf(entry)];
	for (const entry of [...entries, ...denied]) {
		if (entry === nameOf(entry) || translate(entry).length === 0) continue;
		notes.push(
			`${quote(entry)} is about a part of a tool, which piw cannot tell from the rest, so it does not get ${translate(entry).join(" or ")}.`,
		);
	}
	const isDenied = (tool: string): boolean =>
		denied.some((entry) => {
			const name = nameOf(entry).toLowerCase();
			const prefix = name.endsWith("*") ? name.slice(0, -1) : `${name}__`;
			return (
				[name, ...(oursFor(name) ?? [])].includes(tool.toLowerCase()) ||
				tool.toLowerCase().startsWith(prefix)
			);
		});
	const allowed = new Set(entries.filter((entry) => entry === nameOf(entry)).flatMap(translate));
	const tools = [...allowed].filter(
		(tool) => !isDenied(tool) && (!onlyReads || BUILT_IN_CLASSES.get(tool) === "read-only"),
	);
	if (!isForeign) return { tools };
	const onRequest = tools.filter((tool) => !BUILT_IN_CLASSES.has(tool));
	return {
		tools: tools.filter((tool) => BUILT_IN_CLASSES.has(tool)),
		...(onRequest.length > 0 && { onRequest }),
	};
}

/**
 * Frontmatter with piw's keys and tool names. `isClaudes` says that the file is in Claude Code's
 * folder. Throws for a restriction that could not be kept.
 * - Tools are renamed by `TOOLS`. Any other is left out with a note, unless a spec lists it.
 * - A part of a tool, allowed or denied, leaves the whole tool out. So does `disallowedTools`.
 * - `model: inherit` names no model, and `effort` is `thinking`.
 * - `isolation: worktree` always gives a worktree. `permissionMode: plan` keeps the tools that
 *   read.
 * - `hooks`, `permissions` and `permissionMode: dontAsk` refuse the agent.
 * - `skills`, `mcpServers` and `memory` have no effect, and get a note.
 */
export function translateFrontmatter(given: JsonObject, isClaudes: boolean): JsonObject {
	const all = respell(given);
	const {
		tools: _tools,
		model,
		effort,
		permissionMode: mode,
		onRequest: _onRequest,
		...fields
	} = all;
	const notes: string[] = [];
	if (mode !== undefined && mode !== "plan" && !OPEN_MODES.includes(mode as string)) {
		throw new Error(
			`permissionMode: piw cannot enforce ${JSON.stringify(mode)}. Use "plan", or narrow "tools" and remove the key.`,
		);
	}
	const tools = translateTools(all, isClaudes, notes);
	for (const key of ["skills", "mcpServers", "memory"]) {
		if (!isEmpty(all[key] ?? null)) notes.push(`its "${key}" has no effect in piw.`);
	}
	const level = effort === "max" ? "xhigh" : effort;
	return {
		...(typeof level === "string" && { thinking: level }),
		...fields,
		...tools,
		...(model !== undefined && !/^inherit$/i.test(String(model)) && { model }),
		...(mode === "plan" && { readOnly: true }),
		notes: notes.length > 0 ? notes : null,
	};
}
