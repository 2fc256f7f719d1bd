import { invalidUpdate, WorkflowUpdateError } from "./errors.ts";
import { describeFault, fieldPath, findJsonFault, isPlainObject } from "./json.ts";
import { UPDATE_LIMITS } from "./limits.ts";
import { validateProgressData, withoutAbsent } from "./progress-data.ts";

/**
 * What a publisher sends. `data` is the whole current state of the `(type, key)` pair, as plain
 * JSON. `type` matches `[a-z][a-z0-9.-]{0,63}`, and `key` matches
 * `[A-Za-z0-9][A-Za-z0-9._:/-]{0,127}`. No other field is allowed. A resumed run keeps its updates.
 * The run that continues a checkpoint starts with none.
 */
export type WorkflowUpdateInput = { type: string; key: string; data: Record<string, unknown> };

/** An accepted update, with the fields that the runtime adds. */
export type WorkflowUpdateRecord = {
	updateId: string;
	/** The number of the run's event that holds this update. */
	seq: number;
	/** When the runtime received it, in RFC 3339 UTC. */
	at: string;
	runId: string;
	nodeId: string;
	attemptId: string;
	type: string;
	key: string;
	data: Record<string, unknown>;
};

export type WorkflowUpdateReceipt = Pick<
	WorkflowUpdateRecord,
	"updateId" | "seq" | "at" | "type" | "key"
>;

const TYPE = /^[a-z][a-z0-9.-]{0,63}$/;
const KEY = /^[A-Za-z0-9][A-Za-z0-9._:/-]{0,127}$/;

/**
 * Checks the envelope, and the data of a `progress` update, or throws a WorkflowUpdateError.
 * Returns a deep copy, so what the publisher does to its object afterwards changes nothing.
 */
export function validateWorkflowUpdate(update: unknown): WorkflowUpdateInput {
	if (!isPlainObject(update)) {
		throw invalidUpdate("update must be a plain object with type, key and data");
	}
	for (const name of Object.keys(update)) {
		if (name !== "type" && name !== "key" && name !== "data") {
			const field = fieldPath("update", name);
			throw invalidUpdate(`${field} is not allowed: an update has only type, key and data`);
		}
	}
	const { type, key } = update;
	if (typeof type !== "string" || !TYPE.test(type)) {
		throw invalidUpdate(
			"update.type must be 1 to 64 lowercase ASCII letters, digits, dots or hyphens, starting with a letter",
		);
	}
	if (typeof key !== "string" || !KEY.test(key)) {
		throw invalidUpdate(
			"update.key must be 1 to 128 ASCII letters, digits or any of . _ : / -, starting with a letter or digit",
		);
	}
	const data = copyData(
		type === "progress" && isPlainObject(update.data) ? withoutAbsent(update.data) : update.data,
	);
	if (type === "progress") validateProgressData(data);
	return { type, key, data };
}

function copyData(data: unknown): Record<string, unknown> {
	if (!isPlainObject(data)) throw invalidUpdate("data must be a plain JSON object");
	const fault = findJsonFault(data, UPDATE_LIMITS.maxDataBytes);
	if (fault) throw fault.oversized ? tooLarge() : invalidUpdate(describeFault("data", fault));
	const json = JSON.stringify(data);
	if (exceedsBytes(json, UPDATE_LIMITS.maxDataBytes)) throw tooLarge();
	return JSON.parse(json);
}

function exceedsBytes(json: string, maxBytes: number): boolean {
	// A UTF-16 unit takes at most three bytes, so most updates need no counting.
	if (json.length * 3 <= maxBytes) return false;
	let bytes = 0;
	for (let index = 0; index < json.length; index++) {
		const unit = json.charCodeAt(index);
		const isHalfOfPair = unit >= 0xd800 && unit <= 0xdfff;
		bytes += unit < 0x80 ? 1 : unit < 0x800 || isHalfOfPair ? 2 : 3;
	}
	return bytes > maxBytes;
}

function tooLarge(): WorkflowUpdateError {
	return new WorkflowUpdateError(
		"update_too_large",
		`data must be at most 64 KiB (${UPDATE_LIMITS.maxDataBytes} bytes) as JSON: return large values as the node's output`,
	);
}
