import { describeCuts, isPartial, type RunView, type WholeRun } from "@piw/engine/internal";
import { formatDuration, formatTokens, formatUsd } from "../style/figures.ts";
import { safeLine } from "../style/untrusted.ts";

function figures({ costUsd, tokens, durationMs }: WholeRun): string {
	const cost = costUsd > 0 ? formatUsd(costUsd) : `${formatTokens(tokens)} tokens`;
	return `${cost} and ${formatDuration(durationMs)}`;
}

/** What a run's limit left out, and what the whole would take. Nothing for a run with no limit. */
export function pilotLines(view: RunView): string[] {
	const { limit, pilot } = view;
	if (!pilot) return [];
	if (!isPartial(view)) return [`the limit of ${limit} left nothing out`];
	if (pilot.cuts.length === 0) return [`at most ${limit} of each fan-out's items`];
	const { whole, atMost } = pilot;
	return [
		`only ${safeLine(describeCuts(pilot), 400)}`,
		...(whole ? [`at this rate, the whole run takes about ${figures(whole)}`] : []),
		...(atMost ? [`or ${figures(atMost)}, if later fan-outs grow as much`] : []),
	];
}
