import { type PreviewTask, type Rehearsal, rehearseRun, whyItRuns } from "@piw/tasks/internal";
import { preparePlan } from "./plan/script-plan.ts";
import { LEAD, type ScriptHost, SNAPSHOT, type Snapshot } from "./plan/script-run.ts";

export interface PreviewOptions extends Pick<Rehearsal, "worker"> {
	/** Previews a rerun of this script. Without it, previews a resume. */
	rerun?: Omit<NonNullable<Rehearsal["rerun"]>, "documents"> & { snapshot: Snapshot };
}

/** Plays the script against stored results, up to the calls that would have to run. */
export async function previewScriptRun(
	host: ScriptHost,
	runId: string,
	{ worker, rerun }: PreviewOptions,
): Promise<PreviewTask[]> {
	const played = await rehearseRun(host.runs, runId, {
		worker,
		rerun: rerun && { ...rerun, documents: { [SNAPSHOT]: JSON.stringify(rerun.snapshot) } },
		createPlan: (setup, worktrees) => preparePlan(setup, host, worktrees),
	});
	const known = played.flatMap((one): PreviewTask[] => {
		const { key, group, status } = one.task;
		if (status === "superseded") return [];
		if (one.runs) return [{ key, group, action: "run", why: whyItRuns(one) }];
		const why = status === "completed" ? "its inputs are unchanged" : `it stays ${status}`;
		return [{ key, group, action: "reuse", why }];
	});
	if (known.every(({ action }) => action === "reuse")) return known;
	const groups = new Set(host.runs.view(runId).outline.groups.map(({ id }) => id));
	groups.delete(LEAD);
	const why = "further calls may follow from those that run, and each is reused if it is unchanged";
	const ahead = { action: "unknown", why, unexpanded: true } as const;
	return [...known, ...Array.from(groups, (group) => ({ key: group, group, ...ahead }))];
}
