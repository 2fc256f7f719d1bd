import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { listAgents } from "./files.ts";

function project(files) {
	const cwd = mkdtempSync(join(tmpdir(), "piw agents "));
	onTestFinished(() => rmSync(cwd, { recursive: true }));
	for (const [name, text] of Object.entries(files)) {
		mkdirSync(dirname(join(cwd, name)), { recursive: true });
		writeFileSync(join(cwd, name), text);
	}
	return cwd;
}

async function read(frontmatter, folder = ".pi") {
	const text = `\ufeff---\nname: a\n${frontmatter}\n---\nYou help.`.replaceAll("\n", "\r\n");
	const [agent] = await listAgents({ cwd: project({ [`${folder}/agents/a.md`]: text }) });
	return agent;
}

const READERS = ["read", "grep", "find", "ls"];

it.each([
	["tools: Read, Grep, Glob", ["read", "grep", "find"]],
	['tools: ["Read", "MultiEdit", "Edit", "TodoWrite", "Task(helper)"]', ["read", "edit"]],
	["allowed-tools:\n  - Bash\n  - WebSearch", ["bash", "workflow_web_search"]],
	["Tools: read grep", ["read", "grep"]],
	["tools: read, scrape", ["read", "scrape"]],
	["tools: []", []],
	["color: red", undefined],
	["tools: *", undefined],
	['tools: "*"', undefined],
	["disallowedTools: Write, Edit", [...READERS, "bash"]],
	["tools: read, bash\ndisallowed_tools: [bash]", ["read"]],
	["tools: Read, Write, Bash\npermissionMode: plan", ["read"]],
	["readonly: true", READERS],
])("gives an agent with %j the tools %j, with nothing to warn of", async (frontmatter, tools) => {
	const agent = await read(frontmatter);
	expect([agent.tools, agent.problem, agent.notes]).toEqual([tools, undefined, undefined]);
});

it.each([
	"tools: Read, Bash(git diff:*), Bash(git log, -1)",
	"tools: Read, Bash\ndisallowedTools: Bash(rm *)",
])("keeps back a tool that %j allows only in part, and says so", async (frontmatter) => {
	const { tools, notes, onRequest } = await read(frontmatter);
	expect([tools, onRequest]).toEqual([["read"], undefined]);
	expect(notes[0]).toContain("does not get bash");
});

it("leaves another program's tools for a spec to ask for, unless they are denied", async () => {
	const agent = await read("tools: read, mcp__a__x, mcp__b__y\ndisallowedTools: mcp__b", ".claude");
	expect([agent.tools, agent.onRequest]).toEqual([["read"], ["mcp__a__x"]]);
});

it.each([
	["hooks:\n  PreToolUse:\n    - matcher: Bash", "hooks: piw cannot enforce"],
	["permission:\n  bash: deny", "permission: piw cannot enforce"],
	["permissionMode: dontAsk", "permissionMode: piw cannot enforce"],
	["tools:\n  write: false", "tools: must be a list"],
	["tools: Read\nallowed-tools: Bash", "a second time"],
	["tols: Read", 'did you mean "tools"'],
	["isolation: container", "isolation: "],
	["maxTurns: 0", "maxTurns: "],
])("refuses an agent with %j", async (frontmatter, problem) => {
	expect((await read(frontmatter)).problem).toContain(problem);
});

it.each([
	["", "empty"],
	["# Critic\n---\ntools: Read\n---\nYou help.", '"tools" line is not read'],
	["---\ndescription: Reads\n  tools: Read\n---\nYou help.", '"tools" line is not read'],
])("does not give every tool to the broken file %j", async (text, problem) => {
	const [agent] = await listAgents({ cwd: project({ ".pi/agents/a.md": text }) });
	expect(agent.problem).toContain(problem);
});

it("reads inherit as no model, and effort as the thinking level", async () => {
	const { model, thinking } = await read("model: inherit\neffort: max");
	expect([model, thinking]).toEqual([undefined, "xhigh"]);
});

it("looks in Claude Code's folders last", async () => {
	const cwd = project({
		"bundled/scout.md": "Ours.",
		".claude/agents/scout.md": "Hidden.",
		".claude/agents/critic.md": "The project's.",
		"home/critic.md": "The user's.",
	});
	const folders = {
		cwd,
		bundledAgentsDir: join(cwd, "bundled"),
		claudeAgentsDir: join(cwd, "home"),
	};
	const prompts = async (more) =>
		(await listAgents({ ...folders, ...more })).map((agent) => agent.systemPrompt);
	expect(await prompts()).toEqual(["Ours.", "The project's."]);
	expect(await prompts({ ignoreProject: true })).toEqual(["Ours.", "The user's."]);
});
