import type { RoleSpec } from "../spec/shape.ts";

export interface CompiledRole {
	name: string;
	fromAgent?: string;
	/** The agent's headings that were taken. */
	sections: string[];
	text: string;
	maxChars: number;
	truncated: boolean;
}

const DEFAULT_MAX_CHARS = 12_000;

const KNOWLEDGE = [
	"Core Principles",
	"Domain Expertise",
	"Safety Review",
	"Rules",
	"Research Manifest",
];

// These would compete with the output protocol, or have a worker start agents of its own.
const NEVER = [
	"Output Format",
	"Direct Response Format",
	"Exit Criteria",
	"Subagent Delegation",
	"Delegation Instructions",
	"Workflow Orchestration",
	"Stage Orchestration",
];

function matches(heading: string, names: readonly string[]): boolean {
	const words = (text: string): string =>
		`${text
			.normalize()
			.toLowerCase()
			.replaceAll(/[^\p{L}\p{N}]+/gu, " ")
			.trim()} `;
	return names.some((name) => words(heading).startsWith(words(name)));
}

function extractSections(body: string, role: RoleSpec): { sections: string[]; text: string } {
	const include = role.includeSections ?? KNOWLEDGE;
	const exclude = [...NEVER, ...(role.excludeSections ?? [])];
	const sections: string[] = [];
	const lines: string[] = [];
	let open: { level: number; title: string }[] = [];
	let inFence = false;
	let kept = false;
	for (const line of body.split("\n")) {
		if (/^\s*(```|~~~)/.test(line)) inFence = !inFence;
		const [, marks, title] = (!inFence && /^(#{1,6})\s+(.*)/.exec(line)) || [];
		if (marks && title) {
			open = [...open.filter(({ level }) => level < marks.length), { level: marks.length, title }];
			const within = (names: string[]): boolean => open.some((h) => matches(h.title, names));
			kept = within(include) && !within(exclude);
			if (kept && matches(title, include)) sections.push(title.trim());
		}
		if (kept) lines.push(line);
	}
	return { sections, text: lines.join("\n").trim() };
}

export function compileRole(name: string, role: RoleSpec, agentBody = ""): CompiledRole {
	const { sections, text } = extractSections(agentBody, role);
	const whole = [text, role.prompt?.trim()].filter(Boolean).join("\n\n");
	const maxChars = role.maxChars ?? DEFAULT_MAX_CHARS;
	return {
		name,
		fromAgent: role.fromAgent,
		sections,
		text: whole.slice(0, maxChars).toWellFormed(),
		maxChars,
		truncated: whole.length > maxChars,
	};
}
