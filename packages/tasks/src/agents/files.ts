import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { glob, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { isJsonObject, type JsonObject, messageOf } from "@piw/engine";
import * as v from "valibot";
import { anyText, count, flag, listOf, oneOf, problemsWith, thinking } from "../values/shapes.ts";
import { translateFrontmatter } from "./foreign.ts";

const MAX_BYTES = 1024 * 1024;

/** Where agents are looked for. An earlier place wins. */
export interface AgentFolders {
	/** The project, whose agents are in `.pi/agents`. */
	cwd: string;
	/** Leaves the project's own agents out. */
	ignoreProject?: boolean;
	userAgentsDir?: string;
	bundledAgentsDir?: string;
	/** The user's agents for Claude Code. They come last, after those in the project's `.claude/agents`. */
	claudeAgentsDir?: string;
}

const frontmatter = v.partial(
	v.object({
		name: anyText,
		description: anyText,
		package: anyText,
		model: anyText,
		thinking,
		fast: oneOf(["inherit", "off"], { on: "is not supported." }),
		tools: listOf(anyText),
		/** Tools of another program, which it gets only where a spec lists them. */
		onRequest: listOf(anyText),
		/** Where it will not run as its file says. */
		notes: listOf(anyText),
		isolation: oneOf(["worktree"]),
		readOnly: flag,
		approvalMode: oneOf(["non-interactive", "on-request"]),
		maxSubagentDepth: v.literal(0, "must be 0: a workflow's agents cannot start others."),
		systemPromptMode: oneOf(["append", "replace"]),
		inheritProjectContext: flag,
		inheritSkills: flag,
		maxTurns: count,
	}),
);

export type AgentDefinition = v.InferOutput<typeof frontmatter> & {
	name: string;
	/** Every name by which a spec can refer to it. */
	aliases: string[];
	scope: "project" | "user" | "bundled";
	file: string;
	systemPrompt: string;
	/** Why it cannot be used. */
	problem?: string;
};

// Entries are parsed one by one, because people write `description: Use when: ...`, which is not
// YAML and should not spoil the tool list beside it.
async function parseFrontmatter(block: string): Promise<JsonObject> {
	const { parseDocument } = await import("yaml");
	const fields: JsonObject = {};
	for (const entry of block.replaceAll("\u00a0", " ").split(/\n(?=[\w"'][^\n]*:)/)) {
		const document = parseDocument(entry);
		const [, key = "", rest = ""] = /^([\w-]+)\s*:(.*)/s.exec(entry) ?? [];
		const parsed = document.errors.length > 0 ? { [key]: rest.trim() } : document.toJS();
		if (isJsonObject(parsed)) Object.assign(fields, parsed);
		if (key === "description" && typeof fields[key] !== "string") fields[key] = rest.trim();
	}
	return fields;
}

const present = (fields: JsonObject): JsonObject =>
	Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));

/** The settings in frontmatter, or why the agent cannot be used. */
function readSettings(fields: JsonObject, isClaudes: boolean): Partial<AgentDefinition> {
	try {
		const ours = present(translateFrontmatter(present(fields), isClaudes));
		const [wrong] = problemsWith(frontmatter, ours);
		return wrong
			? { problem: `${wrong.at.join(".")}: ${wrong.message}` }
			: v.parse(frontmatter, ours);
	} catch (error) {
		return { problem: messageOf(error) };
	}
}

async function readAgent(
	folder: string,
	relativePath: string,
	scope: AgentDefinition["scope"],
	isClaudes: boolean,
): Promise<AgentDefinition> {
	const file = join(folder, relativePath);
	const fileName = relativePath.slice(0, -".md".length).replaceAll(/[\\/]/g, ".");
	const base = { name: fileName, aliases: [fileName], scope, file, systemPrompt: "" };
	try {
		if ((await stat(file)).size > MAX_BYTES)
			return { ...base, problem: "it is larger than the limit of 1 MiB." };
		const bytes = await readFile(file);
		if (!isUtf8(bytes) || bytes.includes(0))
			return { ...base, problem: "it is not UTF-8 text. Save it as UTF-8." };
		const text = new TextDecoder().decode(bytes).replaceAll(/\r\n?/g, "\n");
		const [head = "", block] = /^\s*---[ \t]*\n(.*?\n)??---[ \t]*(\n|$)/s.exec(text) ?? [];
		if (head === "" && /^\s*---[ \t]*\n/.test(text))
			return { ...base, problem: "its frontmatter has no closing --- line." };
		if (text.trim() === "") return { ...base, problem: "the file is empty." };
		const fields = block ? await parseFrontmatter(block) : {};
		const known = readSettings(fields, isClaudes);
		// A list that goes unread would leave the agent with all of Pi's default tools.
		const hasList = Object.keys(fields).some((key) => /tools?$/i.test(key));
		if (!hasList && /^[ \t]*tools[ \t]*[:=：]/im.test(block ?? text)) {
			known.problem ??=
				'its "tools" line is not read. It must start a line as "tools:", between two --- lines at the top of the file.';
		}
		const name = typeof fields.name === "string" ? fields.name : fileName;
		const qualified = known.package ? [`${known.package}.${name}`] : [];
		return {
			...base,
			...known,
			name,
			aliases: [...new Set([fileName, name, ...qualified])],
			systemPrompt: text.slice(head.length).trim(),
		};
	} catch (error) {
		return { ...base, problem: `it cannot be read (${(error as Error).message}).` };
	}
}

/** The agents that specs can name, best first. One that is wholly shadowed is left out. */
export async function listAgents(folders: AgentFolders): Promise<AgentDefinition[]> {
	const own = (name: string) =>
		folders.ignoreProject ? undefined : join(folders.cwd, name, "agents");
	const scopes = [
		["project", own(".pi"), false],
		["user", folders.userAgentsDir, false],
		["bundled", folders.bundledAgentsDir, false],
		["project", own(".claude"), true],
		["user", folders.claudeAgentsDir, true],
	] as const;
	const agents: AgentDefinition[] = [];
	const taken = new Set<string>();
	for (const [scope, folder, isClaudes] of scopes) {
		// Bun 1.3 throws where Node finds nothing.
		if (folder === undefined || !existsSync(folder)) continue;
		const paths: string[] = [];
		for await (const path of glob("**/*.[mM][dD]", { cwd: folder })) paths.push(path);
		const found: AgentDefinition[] = [];
		for (const path of paths.sort()) found.push(await readAgent(folder, path, scope, isClaudes));
		// Within a folder, one file's own name beats the `name` that another declares.
		const fileNames = new Set(found.map(({ aliases }) => aliases[0]));
		for (const agent of found) {
			const aliases = agent.aliases.filter(
				(alias, index) => !taken.has(alias) && (index === 0 || !fileNames.has(alias)),
			);
			for (const alias of aliases) taken.add(alias);
			if (aliases.length > 0) agents.push({ ...agent, aliases });
		}
	}
	return agents;
}
