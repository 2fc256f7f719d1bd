import { relative } from "node:path";
import type { Sdk } from "../pi/sdk.ts";
import type { History, PiMessage } from "./history.ts";

type Sections = Record<string, string | null>;

/** Filters the messages that Pi is about to add. It must see those that are dropped anyway, too. */
export type SteadyPrompt = (messages: PiMessage[], fate?: { isDropped: boolean }) => PiMessage[];

const inCheckout = (folder: string): string =>
	`<cwd>\n${folder ? `The folder ${folder} of a` : "The root of a"} private checkout of the project. Tools start there, so give them relative paths.\n</cwd>`;

/**
 * Keeps a checkout's path out of the system prompt, so that tasks share the provider's cache. And
 * keeps a continued conversation on the prompt that it had: Pi would append whatever has changed
 * since, such as an AGENTS.md that the agent itself has edited.
 */
export function steadyPrompt(
	{ entries }: History,
	{ cwd, checkout }: { cwd: string; checkout?: string },
): SteadyPrompt {
	const told: Sections = {};
	for (const entry of entries)
		if (entry.type === "message" && entry.message.role === "system")
			Object.assign(told, entry.message.sections);
	/** How Pi's prompt differed from the stored one when the conversation was taken up. */
	let drift: Sections | undefined = Object.keys(told).length > 0 ? undefined : {};

	function portable(name: string, text: string | null): string | null {
		if (!checkout || text === null) return text;
		return name === "cwd" ? inCheckout(relative(checkout, cwd)) : text.replaceAll(checkout, ".");
	}

	return (messages, fate) => {
		const patch = messages.find((message) => message.role === "system");
		drift ??= { ...patch?.sections };
		if (!patch?.sections || fate?.isDropped) return messages;
		const news = Object.entries(patch.sections)
			.filter(([name, text]) => name === "model" || drift?.[name] !== text)
			.map(([name, text]) => [name, portable(name, text)] as const)
			.filter(([name, text]) => (told[name] ?? null) !== text);
		const sections = Object.fromEntries(news);
		Object.assign(told, sections);
		const isEmpty = news.length === 0 && !patch.content && !patch.toolsAdded && !patch.toolsRemoved;
		return messages.flatMap((one) => (one !== patch ? one : isEmpty ? [] : { ...patch, sections }));
	};
}

/** What a file holds is the model's to say. Every other argument may name a place. */
const CONTENT = new Set(["content", "edits", "oldText", "newText", "pattern"]);

/** In a tool's arguments, turns each of these folders into another. */
export function rewritePaths(input: Record<string, unknown>, from: string[], to: string): void {
	// In a command, a backslash may stand before a space or another special character.
	const spellings = (path: string): string =>
		path.replace(
			/[^\w/]/g,
			(sign) => `\\\\?\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
		);
	const pattern = new RegExp(`(?:${from.map(spellings).join("|")})(?![\\w-])`, "g");
	const spelledAlike = (old: string): string =>
		from.includes(old) ? to : to.replace(/[^\w/.\x80-\uffff-]/g, "\\$&");
	for (const [key, value] of Object.entries(input)) {
		if (CONTENT.has(key)) continue;
		if (typeof value === "string") input[key] = value.replace(pattern, spelledAlike);
		else if (typeof value === "object" && value) rewritePaths(Object(value), from, to);
	}
}

/** Makes the paths of earlier checkouts, which may be other tasks' by now, lead to the present one. */
export function followCheckout(
	{ agent }: Sdk.AgentSession,
	{ checkouts }: History,
	checkout: string | undefined,
): void {
	const earlier = checkouts.filter((path) => path !== checkout);
	if (!checkout || earlier.length === 0) return;
	const beforeToolCall = agent.beforeToolCall;
	agent.beforeToolCall = async (context, signal) => {
		// The arguments are Pi's copy for the tool, so the conversation keeps what the model wrote.
		rewritePaths(Object(context.args), earlier, checkout);
		return beforeToolCall?.(context, signal);
	};
}
