import { type AgentTool, messageOf, TaskError } from "@piw/engine/internal";
import { netDiff } from "@piw/workspace/internal";
import type { Workplace } from "../place/place.ts";
import { clip, untrustedText } from "../values/text.ts";

const PAGE_CHARS = 50_000;
const MAX_LISTED_CHARS = 20_000;

interface StartingDiff {
	/** Each file once, from before the first task to after the last. */
	text: string;
	/** One line for each file. */
	files: string[];
}

/** The net change that a task finds in its worktree. `isShared` counts the worktree's own branch in. */
export async function diffAt(
	project: string,
	{ worktree }: Workplace,
	isShared: boolean,
): Promise<StartingDiff> {
	const held = worktree?.combined.filter(({ status }) => status !== "conflict") ?? [];
	const branches = [...held, ...(isShared && worktree ? [worktree] : [])].map((one) => one.branch);
	if (branches.length === 0) return { text: "", files: [] };
	const { readable, stat } = await netDiff(project, branches).catch((cause: unknown) => {
		throw new TaskError("worktree_failed", messageOf(cause), { cause });
	});
	const files = stat.map(({ path, insertions, deletions }) =>
		insertions === undefined ? `${path} (binary)` : `${path} (+${insertions} -${deletions})`,
	);
	return { text: new TextDecoder().decode(readable), files };
}

function pageOf(text: string, page: number): string {
	return untrustedText(text.slice((page - 1) * PAGE_CHARS, page * PAGE_CHARS).toWellFormed());
}

/** The end of a prompt that shows the diff, and a tool for as much of it as does not fit. */
export function showDiff(
	{ text, files }: StartingDiff,
	lacksEditsInPlace: boolean,
): { section: string; tools: AgentTool[] } {
	const pages = Math.ceil(text.length / PAGE_CHARS);
	const paragraphs = [
		"# Changes So Far",
		text === ""
			? "No earlier task left changes in a worktree."
			: "The net diff of the earlier tasks:",
		text !== "" && pageOf(text, 1),
		pages > 1 &&
			`That is page 1 of ${pages}. Read the others with workflow_diff. The whole diff has these files:\n${untrustedText(clip(files.join("\n"), MAX_LISTED_CHARS))}`,
		lacksEditsInPlace &&
			"Some tasks edited the project's own files. Those edits are not shown here.",
	];
	const tool: AgentTool = {
		name: "workflow_diff",
		description: "Reads a page of the earlier tasks' diff.",
		parameters: {
			type: "object",
			required: ["page"],
			properties: { page: { type: "integer", minimum: 1, maximum: pages } },
		},
		repeatable: true,
		execute: async ({ page }) => ({ text: pageOf(text, Number(page)) }),
	};
	return { section: paragraphs.filter(Boolean).join("\n\n"), tools: pages > 1 ? [tool] : [] };
}
