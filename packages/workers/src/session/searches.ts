import { hash } from "node:crypto";
import type { ToolUse } from "@piw/engine/internal";
import type { PiSdk, Sdk } from "../pi/sdk.ts";

const TOOLS = {
	grep: "createGrepToolDefinition",
	find: "createFindToolDefinition",
	ls: "createLsToolDefinition",
} as const;

/** Every run adds a folder there, which says nothing about the project. */
const RUN_FOLDER = /(^|\/)\.pi\/workflows\/(workflow_|\.state)|^\.pi\/(workflows\/)?$/;

export const isSearch = (name: string): name is keyof typeof TOOLS => Object.hasOwn(TOOLS, name);

/** Of a search's result, whose order is arbitrary. A failure's words may name the checkout. */
export function hashOfSearch(content: { type: string; text?: string }[] | "failed"): string {
	if (content === "failed") return content;
	const lines = content.flatMap(({ text = "" }) => text.split("\n"));
	const found = lines.filter(
		(line) => !RUN_FOLDER.test(line) && !/^No (matches|files) found/.test(line),
	);
	return hash("sha256", found.sort().join("\n"), "base64url").slice(0, 16);
}

/** A search's result, less the lines that come from these paths. */
export function withoutHidden<Part extends { type: string; text?: string }>(
	content: Part[],
	hidden: string[],
): Part[] {
	const isShown = (line: string): boolean =>
		!hidden.some(
			(path) => line.startsWith(path) && /^(\/.|[:-]\d|$)/.test(line.slice(path.length)),
		);
	return content.map((part) =>
		part.text === undefined || hidden.length === 0
			? part
			: { ...part, text: part.text.split("\n").filter(isShown).join("\n") || "No matches found" },
	);
}

/** Makes an agent's call again, with Pi's own tool. */
export async function searchAgain(
	sdk: PiSdk,
	{ name, path = ".", input }: ToolUse,
): Promise<string | undefined> {
	if (!isSearch(name)) return undefined;
	const tool = sdk[TOOLS[name]](path) as Sdk.ToolDefinition;
	const context = { cwd: path } as Sdk.ExtensionToolContext;
	return tool.execute("", { ...input, path }, undefined, undefined, context).then(
		({ content }) => hashOfSearch(content),
		() => hashOfSearch("failed"),
	);
}
