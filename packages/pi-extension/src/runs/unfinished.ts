import type { RunReader, RunStatus } from "@piw/engine/internal";
import { nextSteps, safeLine } from "@piw/views";

const WEEK_MS = 7 * 24 * 3_600_000;
const MAX_LISTED = 5;
const UNFINISHED = new Set<RunStatus>([
	"paused",
	"waiting",
	"blocked",
	"interrupted",
	"failed",
	"timed_out",
]);

/** Names the runs of the last seven days that could go on, each with what to type. */
export function describeUnfinished(runs: RunReader, nowMs = Date.now()): string | undefined {
	const recent = runs.list({ since: nowMs - WEEK_MS }).filter(({ dryRun }) => !dryRun);
	const rerun = new Set(recent.map((run) => (run.relation === "rerun" ? run.parentRunId : "")));
	const unfinished = recent.filter(
		({ runId, status, relation }) =>
			UNFINISHED.has(status) && relation !== "nested" && !rerun.has(runId),
	);
	if (unfinished.length === 0) return undefined;
	const lines = unfinished.slice(0, MAX_LISTED).map(({ runId, workflow, status }) => {
		const hint =
			status === "waiting" || runs.questions(runId).length > 0
				? `/workflow answer ${runId}`
				: nextSteps(runs.view(runId), "/workflow").at(-1)?.command;
		return `  ${safeLine(workflow, 40)} (${status.replace("_", " ")}): ${hint}`;
	});
	const more = unfinished.length - lines.length;
	if (more > 0) lines.push(`  and ${more} more: /workflow status`);
	return ["Unfinished workflow runs:", ...lines].join("\n");
}
