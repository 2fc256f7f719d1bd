import { setTimeout as sleep } from "node:timers/promises";
import { selectRun } from "../operations/runs.ts";
import { RUN } from "../syntax/flags.ts";
import { toJsonText } from "../syntax/json-text.ts";
import { type Command, type CommandContext, ok } from "./command.ts";

const PAGE = 1000;
const POLL_MS = 100;

async function* linesOf(
	{ project, caller, flags }: CommandContext,
	runId: string,
): AsyncGenerator<string> {
	const { runs } = project.engine;
	for (let after = 0; !caller.signal?.aborted; ) {
		// The status is read first, so that the events which end the run are not missed.
		const mayGrow = flags.follow && runs.summary(runId).status === "running";
		const page = runs.events(runId, { after, limit: PAGE });
		for (const event of page) yield toJsonText(event);
		after = page.at(-1)?.seq ?? after;
		if (page.length === PAGE) continue;
		if (!mayGrow) return;
		await sleep(POLL_MS);
	}
}

export const events: Command = {
	name: "events",
	summary: "Print a run's events, one JSON object a line",
	arguments: [RUN],
	flags: [{ name: "follow", help: "Keep printing until the run stops" }],
	async run(context) {
		const runId = selectRun(context);
		return { ...ok({ runId }, ""), lines: linesOf(context, runId) };
	},
};
