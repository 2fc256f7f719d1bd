import {
	type Budget,
	type JsonValue,
	THINKING_LEVELS,
	type ThinkingLevel,
} from "@piw/engine/internal";
import type { WorkerName } from "@piw/workers/internal";
import type { RunOptions } from "../operations/start.ts";
import { noEffect, usageError } from "../project/errors.ts";
import type { Argument, Flag, Flags } from "./command.ts";

// The arguments and flags that several commands share, and how their values are read.

export const RUN: Argument = { name: "run", completes: "run" };
export const OWN_RUN: Argument = { ...RUN, implied: true };
export const WORKFLOW: Argument = { name: "workflow", completes: "workflow" };

export const COMMON_FLAGS: readonly Flag[] = [
	{ name: "json", help: "Print one JSON document" },
	{ name: "no-project", help: "Ignore the project's own workflows, agents and settings" },
	{ name: "help", help: "Explain the command" },
];

/** For front doors that are not tied to one project. */
export const CWD: Flag = { name: "cwd", value: "DIR", help: "The project's folder" };

// Named here so that parsing a command does not load the workers.
const WORKERS: Record<WorkerName, true> = { session: true, process: true, "pi-subagent": true };

export const AGENT_FLAGS: readonly Flag[] = [
	{ name: "model", value: "MODEL", help: "The model of every agent" },
	{
		name: "thinking",
		value: "LEVEL",
		choices: THINKING_LEVELS,
		help: "The thinking level of every agent",
	},
	{ name: "max-turns", value: "N", help: "Fail an agent's task after this many replies (1000)" },
	{
		name: "no-questions",
		help: "Have agents decide, and refuse what a guard would ask (default in CI)",
	},
	{ name: "questions", help: "Let agents and guards ask, even in CI" },
	{ name: "worker", value: "WORKER", choices: Object.keys(WORKERS), help: "How agents are run" },
	{ name: "writable", value: "PATH", repeats: true, help: "Let agents write there too" },
	{ name: "unconfined", help: "Run agents' commands with no sandbox" },
];

/** A run keeps its worker. */
export const RESUME_AGENT_FLAGS: readonly Flag[] = AGENT_FLAGS.filter(
	({ name }) => name !== "worker",
);

export const BUDGET_FLAGS: readonly Flag[] = [
	{ name: "budget-usd", value: "N", help: "Pause once the run has cost this many dollars" },
	{ name: "budget-tokens", value: "N", help: "Pause once the run has used this many tokens" },
];

export const YES: Flag = { name: "yes", help: "Approve the workflow's checkpoints without asking" };

export const LIMIT: Flag = {
	name: "limit",
	value: "N",
	help: "A pilot: run only this many items of each fan-out",
};
export const DETACH: Flag = { name: "detach", help: "Leave the run to a process of its own" };
export const PREVIEW: Flag = { name: "preview", help: "Say what would run, and start nothing" };

/** Worst first. */
export const SEVERITIES: readonly string[] = ["critical", "high", "medium", "low", "info"];

export const FAIL_ON: Flag = {
	name: "fail-on",
	value: "SEVERITY",
	choices: SEVERITIES,
	help: "Exit 4 if the result has a finding this severe, or worse",
};

export function textFlag(flags: Flags, name: string): string | undefined {
	const value = flags[name];
	return typeof value === "string" ? value : undefined;
}

/** Each value of a flag that `repeats`. */
export function listFlag(flags: Flags, name: string): string[] {
	return textFlag(flags, name)?.split("\0") ?? [];
}

/** Refuses separators, since `1,500` is a thousand times dearer in some countries than in others. */
export function readNumber(
	text: string | undefined,
	subject: string,
	{ whole = true, max = Number.MAX_SAFE_INTEGER } = {},
): number | undefined {
	if (text === undefined) return undefined;
	const value = (whole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)$/).test(text) ? Number(text) : 0;
	if (value > max) throw usageError(`${subject} must be at most ${max}.`);
	if (value > 0) return value;
	const example = whole ? "a whole number above zero, in digits" : "above zero, such as 2.50";
	throw usageError(`${subject} must be ${example}.`);
}

/** The longest that a timer can be set for, about 24 days. */
export function readDelayMs(text: string | undefined, subject: string): number | undefined {
	return readNumber(text, subject, { max: 2 ** 31 - 1 });
}

export function readJson(text: string, subject: string): JsonValue {
	try {
		return JSON.parse(text);
	} catch (error) {
		const position = /position (\d+)/.exec(String(error))?.[1];
		const where = position === undefined ? "" : ` at character ${Number(position) + 1}`;
		throw usageError(
			`${subject} is not valid JSON${where}. Keys and text need straight double quotes; in a shell, put single quotes around it all.`,
		);
	}
}

export function readInput(flags: Flags): JsonValue | undefined {
	const json = textFlag(flags, "input-json");
	return json === undefined ? undefined : readJson(json, "--input-json");
}

/** Refuses flags that would have no effect in this case. */
export function refuseFlags(flags: Flags, names: readonly string[], when: string): void {
	const given = names.find((name) => flags[name] !== undefined);
	if (given) throw noEffect(given, when);
}

/** Text that is not JSON arrives as `{answer}`. */
export function readAnswer(text: string): JsonValue {
	// Broken JSON must not pass for prose, since only the first answer counts.
	if (text.trimStart().startsWith("{")) return readJson(text, "The answer");
	try {
		return JSON.parse(text);
	} catch {
		return { answer: text };
	}
}

export function readBudget(flags: Flags, name = "budget"): Budget | undefined {
	const usd = readNumber(textFlag(flags, `${name}-usd`), `--${name}-usd`, { whole: false });
	const tokens = readNumber(textFlag(flags, `${name}-tokens`), `--${name}-tokens`);
	if (usd === undefined && tokens === undefined) return undefined;
	return { ...(usd && { usd }), ...(tokens && { tokens }) };
}

export function readRunOptions(flags: Flags): RunOptions {
	if (flags.detach)
		refuseFlags(flags, ["fail-on"], "with --detach, though it does on the wait command");
	if (flags["no-questions"]) refuseFlags(flags, ["questions"], "with --no-questions");
	return {
		questions: flags["no-questions"] ? false : flags.questions ? true : undefined,
		model: textFlag(flags, "model"),
		thinking: textFlag(flags, "thinking") as ThinkingLevel | undefined,
		worker: textFlag(flags, "worker") as WorkerName | undefined,
		yes: flags.yes ? true : undefined,
		maxTurns: readNumber(textFlag(flags, "max-turns"), "--max-turns"),
		limit: readNumber(textFlag(flags, "limit"), "--limit"),
		budget: readBudget(flags),
		grants: {
			writable: listFlag(flags, "writable"),
			unconfined: flags.unconfined ? true : undefined,
		},
		detach: flags.detach === true,
	};
}
