import type { PrunePlan, PruneRequest } from "../operations/prune.ts";
import { usageError } from "../project/errors.ts";
import { columns } from "../syntax/columns.ts";
import { count } from "../syntax/count.ts";
import { RUN, readNumber, refuseFlags, textFlag } from "../syntax/flags.ts";
import { type Command, type CommandContext, ok } from "./command.ts";

const DAY_MS = 86_400_000;
const MAX_ROWS = 40;

function table(title: string, rows: string[][]): string[] {
	if (rows.length === 0) return [];
	const more = rows.length > MAX_ROWS ? [`  … and ${rows.length - MAX_ROWS} more; see --json`] : [];
	return [[title, ...columns(rows.slice(0, MAX_ROWS), "  "), ...more].join("\n")];
}

function describe({ remove, keep, abandoned }: PrunePlan, isDone: boolean): string {
	const gone = remove.map(({ runId, workflow, status, branches }) => {
		const merged = count(branches.length, "merged branch", "merged branches");
		return [runId, workflow, status, branches.length > 0 ? merged : ""];
	});
	const left = keep.map(({ runId, workflow, status, why }) => [runId, workflow, status, why]);
	const tidied = isDone ? "Committed and removed" : "Would commit and remove";
	const held = [...new Set(keep.flatMap(({ branches }) => branches))].map((branch) => [
		branch.startsWith("refs/") ? branch : `refs/heads/${branch}`,
	]);
	return [
		...table(`${isDone ? "Removed" : "Would remove"} ${count(gone.length, "run")}:`, gone),
		...(gone.length === 0 ? ["No run can be removed."] : []),
		...table(
			`${tidied} the checkouts left by:`,
			abandoned.map((runId) => [runId]),
		),
		...table(`Keeping ${count(left.length, "run")}:`, left),
		...table(
			"These stay until their changes are committed elsewhere, or you delete each with git update-ref -d:",
			held,
		),
	].join("\n\n");
}

function requestOf({ project, args, flags }: CommandContext): PruneRequest {
	if (args.run !== undefined) {
		refuseFlags(flags, ["unfinished", "older-than"], "on a run that is named");
		return { runId: project.engine.runs.resolve(args.run) };
	}
	const days = readNumber(textFlag(flags, "older-than"), "--older-than", { whole: false });
	return {
		unfinished: flags.unfinished === true,
		...(days && { beforeMs: Date.now() - days * DAY_MS }),
	};
}

export const prune: Command = {
	name: "prune",
	summary: "Remove finished runs and their merged branches, after showing which",
	arguments: [{ ...RUN, optional: true }],
	flags: [
		{ name: "older-than", value: "DAYS", help: "Only runs that have not changed for this long" },
		{ name: "unfinished", help: "Also runs that could still be resumed or answered" },
		{ name: "yes", help: "Remove them without asking" },
	],
	async run(context) {
		const { project, caller, flags } = context;
		const isPerson = caller.by === "person";
		if (flags.yes && !isPerson) {
			throw usageError(`Only a person can remove runs, by typing ${project.commandPrefix} prune.`);
		}
		const request = requestOf(context);
		const plan = await (await import("../operations/prune.ts")).planPrune(project, request);
		const message = describe(plan, false);
		const preview = { removed: false, ...plan };
		if (plan.remove.length + plan.abandoned.length === 0) return ok(preview, message);
		if (!flags.yes) {
			if (!caller.confirm || !isPerson || flags.json) {
				return ok(preview, `${message}\n\nNothing was removed. To go ahead, add --yes.`);
			}
			const agreed = await caller.confirm(
				{ title: "Remove these for good?", message },
				caller.signal,
			);
			if (!agreed) return ok(preview, "Nothing was removed.");
		}
		const { pruneRuns } = await import("../housekeeping/prune-runs.ts");
		const done = await pruneRuns(project, request, plan);
		return ok({ removed: true, ...done }, describe(done, true));
	},
};
