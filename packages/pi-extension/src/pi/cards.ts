import { stripVTControlCharacters } from "node:util";
import type {
	EntryRenderOptions,
	ExtensionAPI,
	Theme,
	ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import type { AgentStep } from "@piw/engine/internal";
import {
	ENTRY_TYPES,
	type NotificationDetails,
	type OutputEntry,
	type PiModules,
} from "./modules.ts";

// A reopened session draws these before the engine has loaded, so they use nothing of it.

const STEP_KINDS = { step: "step", reminder: "reminder for", resume: "resuming" };
const FOLDED_LINES = { notification: 16, output: 60, tool: 6 };

/** Workflows and models write this text, so nothing in it may act on the terminal. */
function inert(text: unknown): string {
	return stripVTControlCharacters(String(text ?? ""))
		.replace(/[^\P{Cc}\n\t]/gu, "")
		.replace(/\p{Bidi_Control}/gu, "\ufffd");
}

export function textOf(content: string | readonly { type: string; text?: string }[]): string {
	if (typeof content === "string") return content;
	return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

function fold(text: string, limit: number, options: EntryRenderOptions, theme: Theme): string {
	const lines = text.split("\n");
	if (options.expanded || lines.length <= limit + 1) return text;
	const hint = `… ${lines.length - limit} more lines (${options.keyText("app.tools.expand")})`;
	return [...lines.slice(0, limit), theme.fg("muted", hint)].join("\n");
}

/** Text whose long lines wrap under their last column, so that a table stays a table. */
function hangingText(text: string, tui: PiModules["tui"]): Component {
	const wrap = (line: string, width: number): string[] => {
		if (tui.visibleWidth(line) <= width) return [line];
		const gapAt = line.lastIndexOf("  ", width >> 1);
		const columns = gapAt < 0 ? 0 : gapAt + line.slice(gapAt).search(/[^ ]|$/);
		const margin = tui.visibleWidth(line.slice(0, columns));
		if (margin > width * 0.6) return tui.wrapTextWithAnsi(line, width);
		return tui
			.wrapTextWithAnsi(line.slice(columns), width - margin)
			.map((row, index) => (index === 0 ? line.slice(0, columns) : " ".repeat(margin)) + row);
	};
	let drawn = { width: 0, lines: [] as string[] };
	return {
		invalidate() {},
		render(width) {
			if (width < 4) return [];
			if (width !== drawn.width) {
				const rows = text
					.replaceAll("\t", "   ")
					.split("\n")
					.flatMap((line) => wrap(line, width - 2));
				drawn = { width, lines: rows.map((row) => ` ${row}`) };
			}
			return drawn.lines;
		},
	};
}

export function registerCards(pi: ExtensionAPI, { tui }: PiModules): void {
	const card = (theme: Theme, pad: number, workflow: unknown, about: string, body: string) => {
		const title = `${theme.fg("customMessageLabel", theme.bold(inert(workflow)))} ${theme.fg("muted", `· ${inert(about)}`)}`;
		const box = new tui.Box(pad, 1, (line) => theme.bg("customMessageBg", line));
		box.addChild(new tui.Text(body ? `${title}\n${body}` : title, 0, 0));
		return box;
	};

	pi.registerMessageRenderer<AgentStep>(
		ENTRY_TYPES.step,
		({ content, details }, options, theme) => {
			if (!details) return undefined;
			const { kind, contract, presentation } = details;
			const about = [
				`${STEP_KINDS[kind]} ${contract.nodeId}`,
				presentation?.statusDetail,
				!options.expanded && `${options.keyText("app.tools.expand")} shows the prompt`,
			];
			const name = presentation?.runTitle ?? contract.workflowName;
			const prompt = options.expanded ? inert(textOf(content)) : "";
			return card(theme, options.outputPad, name, about.filter(Boolean).join(" · "), prompt);
		},
	);

	pi.registerMessageRenderer<NotificationDetails>(
		ENTRY_TYPES.notification,
		({ content, details }, options, theme) => {
			const body = fold(inert(textOf(content)), FOLDED_LINES.notification, options, theme);
			const about = details?.kind === "final" ? "result" : "report";
			return card(theme, options.outputPad, details?.workflow ?? "workflow", about, body);
		},
	);

	pi.registerEntryRenderer<OutputEntry>(ENTRY_TYPES.output, ({ data }, options, theme) => {
		if (!data) return undefined;
		const text = data.isError
			? inert(data.text).replace(/.+/g, (line) => theme.fg("error", line))
			: data.text;
		return hangingText(fold(text, FOLDED_LINES.output, options, theme), tui);
	});
}

/** `Import 420/1000 rows`, from as much of an update as has streamed in. */
function gistOf(update: unknown): string {
	const { key, data } = Object(update);
	const { label = key, completed, total, unit, status } = Object(data);
	const count = [completed, total].filter((figure) => typeof figure === "number").join("/");
	const parts = count ? [label, count, unit] : [label, status];
	return parts.filter((part) => typeof part === "string").join(" ");
}

/** A call takes one line, and a receipt none. */
export function toolCards(
	name: string,
	{ tui }: PiModules,
): Pick<ToolDefinition, "renderCall" | "renderResult"> {
	return {
		renderCall(args, theme, { expanded }): Component {
			const { action, step, workflow, runId, update } = Object(args);
			const words = inert([action, step, workflow, runId].filter(Boolean).join(" "));
			const gist = theme.fg("muted", inert(gistOf(update)));
			const line = `${theme.fg("toolTitle", theme.bold(name))} ${theme.fg("accent", words)} ${gist}`;
			const all = expanded ? `\n${inert(JSON.stringify(args, null, 2))}` : "";
			return new tui.Text(line + all, 0, 0);
		},
		renderResult({ content }, { expanded }, theme, { args, isError }): Component {
			const lines = inert(textOf(content)).split("\n");
			const isReceipt = !isError && (args as { action?: string }).action === "update";
			const shown = expanded ? lines : lines.slice(0, isReceipt ? 0 : FOLDED_LINES.tool);
			if (shown.length === 0) return new tui.Container();
			if (shown.length < lines.length) shown.push(`… ${lines.length - shown.length} more lines`);
			return new tui.Text(theme.fg(isError ? "error" : "toolOutput", shown.join("\n")), 0, 0);
		},
	};
}
