import { plainTheme, safeLine } from "@piw/views";
import { columns, plural, runsAndSpend } from "@piw/views/internal";
import type { ProjectRuns } from "../operations/projects.ts";
import type { PrunePlan, PruneRequest } from "../operations/prune.ts";
import { usageError } from "../project/errors.ts";
import {
	type Command,
	type CommandContext,
	type CommandResult,
	EXIT,
	ok,
} from "../syntax/command.ts";
import { RUN, readNumber, refuseFlags, textFlag } from "../syntax/flags.ts";

// The commands that keep a project in order.

const DAY_MS = 86_400_000;
const MAX_ROWS = 40;

function table(title: string, rows: string[][]): string[] {
	if (rows.length === 0) return [];
	const more = rows.length > MAX_ROWS ? [`  … and ${rows.length - MAX_ROWS} more; see --json`] : [];
	return [[title, ...columns(rows.slice(0, MAX_ROWS), 2), ...more].join("\n")];
}

function describe({ remove, keep, abandoned }: PrunePlan, isDone: boolean): string {
	const gone = remove.map(({ runId, workflow, status, branches }) => {
		const merged = plural(branches.length, "merged branch", "merged branches");
		return [runId, workflow, status, branches.length > 0 ? merged : ""];
	});
	const left = keep.map(({ runId, workflow, status, why }) => [runId, workflow, status, why]);
	const tidied = isDone ? "Committed and removed" : "Would commit and remove";
	const held = [...new Set(keep.flatMap(({ branches }) => branches))].map((branch) => [
		branch.startsWith("refs/") ? branch : `refs/heads/${branch}`,
	]);
	return [
		...table(`${isDone ? "Removed" : "Would remove"} ${plural(gone.length, "run")}:`, gone),
		...(gone.length === 0 ? ["No run can be removed."] : []),
		...table(
			`${tidied} the checkouts left by:`,
			abandoned.map((runId) => [runId]),
		),
		...table(`Keeping ${plural(left.length, "run")}:`, left),
		...table(
			"These stay until their changes are committed elsewhere, or you discard their run:",
			held,
		),
	].join("\n\n");
}

function requestOf({ args, flags }: CommandContext): PruneRequest {
	if (args.run !== undefined) {
		refuseFlags(flags, ["unfinished", "older-than"], "on a run that is named");
		return { run: args.run };
	}
	const days = readNumber(textFlag(flags, "older-than"), "--older-than", { whole: false });
	return {
		unfinished: flags.unfinished === true,
		...(days && { beforeMs: Date.now() - days * DAY_MS }),
	};
}

function storeTable(title: string, stores: ProjectRuns[]): string[] {
	return table(
		title,
		stores.map(({ id = "", path, runs, usage, error }) => [
			id,
			path,
			error ? "unreadable" : runsAndSpend(runs.length, usage),
		]),
	);
}

const storesData = (stores: ProjectRuns[]): object[] =>
	stores.map(({ runs, gone: _gone, ...store }) => ({ ...store, runs: runs.length }));

/** Undefined if the person agrees. Otherwise, what to tell them. */
async function whyNot(
	{ caller, flags }: CommandContext,
	message: string,
): Promise<string | undefined> {
	if (flags.yes) return undefined;
	if (!caller.confirm || caller.by !== "person" || flags.json) {
		return `${message}\n\nNothing was removed. To go ahead, add --yes.`;
	}
	const agreed = await caller.confirm({ title: "Remove these for good?", message }, caller.signal);
	return agreed ? undefined : "Nothing was removed.";
}

async function pruneStore(context: CommandContext, store: ProjectRuns): Promise<CommandResult> {
	const data = { remove: [], keep: [], abandoned: [], stores: storesData([store]) };
	const what = "the store of a project that is gone, with its worktrees:";
	const refusal = await whyNot(context, storeTable(`Would remove ${what}`, [store]).join());
	if (refusal) return ok({ removed: false, ...data }, refusal);
	await context.operations.removeGoneProject(store.id ?? "");
	return ok({ removed: true, ...data }, storeTable(`Removed ${what}`, [store]).join());
}

async function pruneRuns(
	context: CommandContext,
	request: PruneRequest,
): Promise<{ data: PrunePlan & { removed: boolean }; text: string }> {
	const plan = await context.operations.planPrune(request);
	const message = describe(plan, false);
	const hasWork = plan.remove.length + plan.abandoned.length > 0;
	const refusal = hasWork ? await whyNot(context, message) : message;
	if (refusal) return { data: { removed: false, ...plan }, text: refusal };
	const done = await context.operations.prune({ ...request, shown: plan });
	return { data: { removed: true, ...done }, text: describe(done, true) };
}

export const prune: Command = {
	name: "prune",
	summary: "Remove finished runs and their merged branches, or the store of a project that is gone",
	arguments: [{ ...RUN, optional: true }],
	flags: [
		{ name: "older-than", value: "DAYS", help: "Only runs that have not changed for this long" },
		{ name: "unfinished", help: "Also runs that could still be resumed or answered" },
		{ name: "yes", help: "Remove them without asking" },
	],
	async run(context) {
		const { operations, style } = context;
		const request = requestOf(context);
		// A project's folder may be called "last".
		const stores = request.run === "last" ? [] : await operations.listGoneProjects(request.run);
		if (request.run !== undefined && stores[0]) return pruneStore(context, stores[0]);
		const { data, text } = await pruneRuns(context, request);
		const gone = storeTable(
			`These projects are gone. One that was only moved finds its store when you use piw in it.\nTo remove a store: ${style.commandPrefix} prune <id>`,
			stores,
		);
		return ok({ ...data, stores: storesData(stores) }, [text, ...gone].join("\n\n"));
	},
};

const TONES = { ok: "success", warning: "warning", problem: "error" } as const;

export const doctor: Command = {
	name: "doctor",
	summary: "Check the set-up, and say how to fix it",
	async run({ operations, style: { theme = plainTheme } }) {
		const { checks, storePath } = await operations.diagnose();
		const lines = checks.flatMap((check) => {
			const status = theme.fg(TONES[check.status], check.status.padEnd(9));
			const line = status + check.name.padEnd(12) + safeLine(check.detail, 1000);
			return check.status === "ok"
				? line
				: [line, `${" ".repeat(21)}Fix: ${safeLine(check.fix, 1000)}`];
		});
		const { problem = [], warning = [] } = Object.groupBy(checks, ({ status }) => status);
		const total = `${plural(problem.length, "problem")}, ${plural(warning.length, "warning")}.`;
		return {
			data: { ok: problem.length === 0, storePath, checks },
			text: [...lines, "", total].join("\n"),
			exitCode: problem.length === 0 ? EXIT.ok : EXIT.failed,
		};
	},
};

export const mcp: Command = {
	name: "mcp",
	summary: "Serve this project's workflows to another agent, over MCP on stdio",
	async run({ flags, style }) {
		refuseFlags(flags, ["json", "no-project"], "with mcp");
		if (style.commandPrefix === "piw") return { ...ok({}, ""), servesMcp: true };
		throw usageError("Pi has its own workflow tools. Have another agent start: piw mcp");
	},
};
