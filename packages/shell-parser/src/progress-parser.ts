import { stripVTControlCharacters } from "node:util";
import {
	PROGRESS_SCHEMA,
	type ProgressData,
	validateWorkflowUpdate,
	type WorkflowUpdateInput,
} from "@piw/updates-core";
import type { ShellLine } from "./parse-updates.ts";

export const DEFAULT_KEY = "progress";

/** A ready-made `parseLine`. It keeps no state between lines, and returns only valid updates. */
export type LineParser<Update = WorkflowUpdateInput> = (line: ShellLine) => Update | undefined;

export type ProgressUpdate = { type: "progress"; key: string; data: ProgressData };

export type TrackOptions = {
	/** Default: `progress`. */
	key?: string;
	label?: string;
};

/** What a line says, with `0 <= completed <= total` and `total > 0`. */
export type Reading = { completed: number; total: number; unit: string };

/** Carriage returns and backspaces separate what a terminal would have drawn over. */
const REDRAW = /[\r\b]+/;
/** Only git's titles become phases. Other tools put file names there, and each would reset the ETA. */
const GIT_PHASE = /^(?:remote: )?(\p{L}[\p{L}\p{M}' -]{0,80}?)\s?: {1,3}\d{1,3}% \(\d+\/\d+\)/u;

/** Builds a parser around `read`, which sees plain text. Bad options throw now, not at a line. */
export function progressParser(
	{ key = DEFAULT_KEY, label, unit }: TrackOptions & { unit?: string },
	read: (text: string) => Reading | undefined,
): LineParser<ProgressUpdate> {
	function toUpdate(reading: Reading, phase?: string): ProgressUpdate {
		const data: ProgressData = {
			schema: PROGRESS_SCHEMA,
			status: reading.completed === reading.total ? "completed" : "running",
			...(label !== undefined && { label }),
			...(phase !== undefined && { phase }),
			...reading,
			...(unit !== undefined && { unit }),
		};
		return { type: "progress", key, data };
	}

	validateWorkflowUpdate(toUpdate({ completed: 0, total: 1, unit: "items" }));
	return ({ text }) => {
		for (const drawing of stripVTControlCharacters(text).split(REDRAW).reverse()) {
			const reading = read(drawing);
			if (reading) return toUpdate(reading, GIT_PHASE.exec(drawing)?.[1]);
		}
		return undefined;
	};
}
