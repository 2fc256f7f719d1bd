import { deserialize, serialize } from "node:v8";
import type { Link } from "@piw/code/internal";
import { messageOf, TaskError } from "@piw/engine";
import { WorkflowUpdateError } from "@piw/updates-core";
import { MissingImport } from "./importer.ts";

// What a graph's thread and its owner say to each other.

/** Marks what stands for a function in a copy of a workflow, and holds the function's key. */
export const FUNCTION = "piw:function";

/** How many of the latest contexts and signals stay usable. */
export const KEPT_CONTEXTS = 1_000;

/** A callback's context, which stays with the owner. Its members are fetched as they are read. */
export interface Lent {
	id: number;
	signalId: number;
	keys: string[];
}

export type Argument = { value: unknown } | { lent: Lent };

export type Request =
	| { type: "import"; file: string }
	| { type: "call"; key: string; args: Argument[] }
	| { type: "abort"; signalId: number; reason: Fault };

export interface Imported {
	/** Holds a copy of the default export, if there is one. */
	exports: { default?: unknown };
	/** The file of each workflow in that copy. */
	homes: Map<object, string>;
}

/** The end of a list of steps, of which the thread has the first `from`. */
export interface Steps {
	listId: number;
	from: number;
	steps: unknown[];
}

type Fault = Pick<Error, "name" | "message" | "stack"> &
	Partial<Pick<TaskError, "detail" | "status"> & Pick<MissingImport, "place">> & { code?: string };

export type Reply = { value: unknown } | { fault: Fault };

/** JSON would turn `NaN` and a `Date` into values that the engine then takes without complaint. */
export function pack(value: unknown): string {
	return serialize(value).toString("base64");
}

export function unpack<T>(text: unknown): T {
	return deserialize(Buffer.from(text as string, "base64"));
}

/** The thread's side of a `CodeSession`. It gives the key of the callback that takes each request. */
export function serveRequests<Given>(link: Link, handle: (request: Given) => unknown): number {
	return link.keep(async ({ text }: { text: string }) => {
		try {
			return pack({ value: await handle(unpack(text)) } satisfies Reply);
		} catch (thrown) {
			return pack({ fault: faultOf(thrown) } satisfies Reply);
		}
	});
}

export function faultOf(thrown: unknown): Fault {
	const message = messageOf(thrown);
	if (!(thrown instanceof Error)) return { name: "Error", message, stack: "" };
	const { name, stack, code } = thrown as Fault;
	return {
		name,
		message,
		stack,
		...(typeof code === "string" && { code }),
		...(thrown instanceof TaskError && { detail: thrown.detail, status: thrown.status }),
		...(thrown instanceof MissingImport && { place: thrown.place }),
	};
}

/** The error again, of the classes that the engine and the loader tell apart. */
export function errorOf(fault: Fault): Error {
	const { name, message, code, detail, place } = fault;
	let error = new Error(message);
	if (detail !== undefined) error = new TaskError(detail, message);
	else if (place) error = new MissingImport(message, place);
	else if (name === "WorkflowUpdateError") error = new WorkflowUpdateError(code as never, message);
	return Object.assign(error, fault);
}
