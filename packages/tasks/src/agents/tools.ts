import * as v from "valibot";
import { anyText, closed, flag, listOf, oneOf, stringOr, text } from "../values/shapes.ts";
import { quote, suggest } from "../values/text.ts";

const toolName = v.pipe(
	anyText,
	v.regex(/^[A-Za-z0-9_.:/-]+$/, "a tool name may hold only letters, digits and _ . : / -"),
);

const toolObject = closed({
	name: toolName,
	extensions: v.optional(listOf(text)),
	classification: v.optional(oneOf(["read-only", "write-capable", "mutation-capable"])),
	optional: v.optional(flag),
	fallbackTools: v.optional(listOf(toolName)),
});

export const tools = listOf(stringOr(toolName, toolObject));

export type ToolObject = v.InferOutput<typeof toolObject>;

type ToolEntry = string | ToolObject;

type ToolClass = NonNullable<ToolObject["classification"]>;

const READ_ONLY = [
	...["read", "grep", "find", "ls", "lsp_diagnostics", "lsp_navigation", "ast_grep_search"],
	...["web_search", "fetch_content", "get_search_content", "code_search"],
	...["workflow_web_search", "workflow_web_fetch_source", "workflow_web_source_read"],
	"workflow_artifact",
];

export const BUILT_IN_CLASSES: ReadonlyMap<string, ToolClass> = new Map<string, ToolClass>([
	...READ_ONLY.map((name) => [name, "read-only"] as const),
	["edit", "write-capable"],
	["write", "write-capable"],
	["bash", "mutation-capable"],
]);

const FILE_READERS = ["read", "grep", "find", "ls"];

/** The most that an agent with no list may have: Pi's default tools, and the searches that `bash` could make. */
export const DEFAULT_CEILING = [...FILE_READERS, "edit", "write", "bash"];

const BANNED = new Set(["workflow", "/workflow", "skill_test_subagent"]);

/** An agent that may use a legacy web tool may use its successors. */
const SUCCESSORS = new Map([
	["web_search", ["workflow_web_search"]],
	["fetch_content", ["workflow_web_fetch_source", "workflow_web_source_read"]],
	["get_search_content", ["workflow_web_source_read"]],
]);

interface ToolSelection {
	/** Absent when the agent has Pi's default tools. */
	tools?: ToolObject[];
	/** Fallbacks that `tools` names without listing. */
	fallbacks: ToolObject[];
	/** Each with its index in the last list. */
	errors: { index: number; message: string }[];
}

/**
 * Picks an agent's tools. The last of `lists` gives the names, earlier ones lend their details,
 * and the agent's own list is both the fallback and the ceiling. With no list at all, an agent that
 * is `readOnly` gets the tools that read.
 */
export function selectTools(
	agent: { name: string; file: string; tools?: string[]; onRequest?: string[] },
	lists: readonly ToolEntry[][],
	readOnly = false,
): ToolSelection {
	const chosen = lists.at(-1) ?? agent.tools ?? (readOnly ? FILE_READERS : undefined);
	if (!chosen) return { fallbacks: [], errors: [] };
	const described = new Map<string, ToolObject>();
	for (const entry of lists.flat()) {
		if (typeof entry !== "string")
			described.set(entry.name, { ...described.get(entry.name), ...entry });
	}
	const describe = (name: string): ToolObject => {
		const tool: ToolObject = { name, ...described.get(name) };
		const assumed = name.startsWith("mcp__") ? "mutation-capable" : undefined;
		const classification = BUILT_IN_CLASSES.get(name) ?? tool.classification ?? assumed;
		return { ...tool, classification };
	};
	const ceiling = [...(agent.tools ?? DEFAULT_CEILING), ...(agent.onRequest ?? [])].flatMap(
		(name) => [name, ...(SUCCESSORS.get(name) ?? [])],
	);
	const whyRefused = (name: string): string | undefined => {
		if (BANNED.has(name)) return `${quote(name)} cannot be given to a workflow's agent.`;
		if (ceiling.includes(name) || name === "workflow_artifact") return undefined;
		return agent.tools
			? `agent ${quote(agent.name)} does not allow ${quote(name)}, and a spec can only narrow an agent's tools.${suggest(name, agent.tools)}`
			: `agent ${quote(agent.name)} lists no tools, so it has only Pi's default ones. To allow ${quote(name)}, list its tools in ${agent.file}.`;
	};

	const tools = new Map<string, ToolObject>();
	const errors: ToolSelection["errors"] = [];
	chosen.forEach((entry, index) => {
		const tool = describe(typeof entry === "string" ? entry : entry.name);
		for (const name of [tool.name, ...(tool.fallbackTools ?? [])]) {
			const message = whyRefused(name);
			if (message) errors.push({ index, message });
		}
		if (tool.name !== "workflow_artifact") tools.set(tool.name, tool);
	});
	const fallbacks = new Set(
		[...tools.values()].flatMap((t) => (t.optional && t.fallbackTools) || []),
	);
	return {
		tools: [...tools.values()],
		fallbacks: [...fallbacks].filter((name) => !tools.has(name)).map(describe),
		errors,
	};
}

/** An agent with no list has Pi's default tools, which can. */
export function canWrite(agent: { tools?: ToolObject[]; fallbackTools: ToolObject[] }): boolean {
	const { tools, fallbackTools } = agent;
	return !tools || [...tools, ...fallbackTools].some((tool) => tool.classification !== "read-only");
}

export function hasShell({ tools, fallbackTools }: Parameters<typeof canWrite>[0]): boolean {
	return !tools || [...tools, ...fallbackTools].some(({ name }) => name === "bash");
}
