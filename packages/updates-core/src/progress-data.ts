import { invalidUpdate } from "./errors.ts";
import { fieldPath, isPlainObject } from "./json.ts";
import { parseTimestamp, TIMESTAMP_RULE } from "./timestamp.ts";

export const PROGRESS_SCHEMA = "pi-workflows.progress.v1";

const STATUSES = [
	"pending",
	"running",
	"waiting",
	"blocked",
	"completed",
	"failed",
	"cancelled",
	"unknown",
] as const;

export type ProgressStatus = (typeof STATUSES)[number];

/**
 * Any other field is an error. One that is left out or `undefined` is cleared. Text must not be
 * blank or hold control characters, and an emoji or an accented letter counts as one character.
 * Times are RFC 3339 with an offset, such as 2030-01-31T09:00:00Z.
 */
export type ProgressData = {
	schema: typeof PROGRESS_SCHEMA;
	status: ProgressStatus;
	/** Shown in place of the key. Up to 200 characters. */
	label?: string;
	/** A name that stays the same for a stretch of work. Up to 128 characters. */
	phase?: string;
	/** A finite number, 0 or more. */
	completed?: number;
	/** A finite number above 0, and at least `completed`. */
	total?: number;
	/** Required with `completed` or `total`. Up to 32 characters. */
	unit?: string;
	/** When the observed job produced these facts. */
	sourceUpdatedAt?: string;
	/**
	 * When the observed job itself expects to finish. It counts only while it lies after both the
	 * present and `sourceUpdatedAt`, or else the update's receipt.
	 */
	sourceEstimatedFinishAt?: string;
};

/** Returns the rule that a value breaks, if any. */
type FieldCheck = (value: unknown) => string | undefined;

/** A flag, or a code point with its marks, skin tone, tags and joined emoji. It needs no locale data. */
const CHARACTER =
	/\p{RI}{2}|.(?:\p{M}|\p{Emoji_Modifier}|[\u{e0020}-\u{e007f}]|\u200d\p{Emoji})*/gsu;
const CONTROL = /\p{Cc}/u;

const FIELDS: Record<keyof ProgressData, FieldCheck> = {
	schema: (value) => (value === PROGRESS_SCHEMA ? undefined : `must be "${PROGRESS_SCHEMA}"`),
	status: (value) =>
		STATUSES.includes(value as ProgressStatus)
			? undefined
			: `must be one of ${STATUSES.join(", ")}`,
	label: (value) => checkText(value, 200),
	phase: (value) => checkText(value, 128),
	completed: (value) =>
		isFiniteNumber(value) && value >= 0 ? undefined : "must be a finite number, at least 0",
	total: (value) =>
		isFiniteNumber(value) && value > 0 ? undefined : "must be a finite number greater than 0",
	unit: (value) => checkText(value, 32),
	sourceUpdatedAt: checkTime,
	sourceEstimatedFinishAt: checkTime,
};

/** A field that is `undefined` counts as absent. Gives `data` itself if it has none. */
export function withoutAbsent(data: Record<string, unknown>): Record<string, unknown> {
	if (!Object.values(data).includes(undefined)) return data;
	return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined));
}

/**
 * Returns the data, less any field that is `undefined`, or throws a WorkflowUpdateError that names
 * the field and the rule.
 */
export function validateProgressData(given: unknown): ProgressData {
	if (!isPlainObject(given)) throw invalidUpdate("data must be a plain JSON object");
	const data = withoutAbsent(given);
	if (data.schema === undefined) checkField("schema", undefined);
	if (data.status === undefined) checkField("status", undefined);
	for (const name of Object.keys(data)) checkField(name, data[name]);
	const progress = data as ProgressData;
	const { completed, total, unit } = progress;
	if (unit === undefined && (completed !== undefined || total !== undefined)) {
		throw invalidUpdate("data.unit is required when data.completed or data.total is present");
	}
	if (completed !== undefined && total !== undefined && total < completed) {
		throw invalidUpdate("data.total must be at least data.completed");
	}
	return progress;
}

export function isTerminal(status: ProgressStatus): boolean {
	return status === "completed" || status === "failed" || status === "cancelled";
}

export function isPaused(status: ProgressStatus): boolean {
	return status === "waiting" || status === "blocked";
}

function checkField(name: string, value: unknown): void {
	const rule = Object.hasOwn(FIELDS, name)
		? FIELDS[name as keyof ProgressData](value)
		: `is unknown: the fields of progress are ${Object.keys(FIELDS).join(", ")}`;
	if (rule) throw invalidUpdate(`${fieldPath("data", name)} ${rule}`);
}

/** Counts characters as a reader does, so an emoji or an accented letter is one. */
function isLonger(text: string, maxLength: number): boolean {
	if (text.length <= maxLength) return false;
	let count = 0;
	for (const _ of text.normalize().matchAll(CHARACTER)) if (++count > maxLength) return true;
	return false;
}

function checkText(value: unknown, maxLength: number): string | undefined {
	if (typeof value === "string") {
		const text = value.trim();
		if (text !== "" && !isLonger(text, maxLength)) {
			return CONTROL.test(value) ? "must not contain control characters" : undefined;
		}
	}
	return `must be a string of 1 to ${maxLength} characters after trimming`;
}

function checkTime(value: unknown): string | undefined {
	return Number.isNaN(parseTimestamp(value)) ? TIMESTAMP_RULE : undefined;
}

function isFiniteNumber(value: unknown): value is number {
	return Number.isFinite(value);
}
