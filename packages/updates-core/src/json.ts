import { printable } from "./printable.ts";

const MAX_DEPTH = 512;
const MAX_PATH_STEPS = 12;
const MAX_NAME_LENGTH = 64;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** The first reason why a value is not JSON. `steps` leads from the root to the place. */
export type JsonFault = { rule: string; steps: (string | number)[]; oversized?: true };

type Walk = { ancestors: object[]; bytesLeft: number };

/** True for object literals, also those of another realm, and for objects without a prototype. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
	if (typeof value !== "object" || value === null) return false;
	const prototype: unknown = Object.getPrototypeOf(value);
	return (
		prototype === Object.prototype ||
		prototype === null ||
		Object.getPrototypeOf(prototype) === null
	);
}

/**
 * Throws a TypeError, naming the place under `path` and the rule, unless `value` would come back
 * unchanged from JSON. Nesting is limited to 512 levels.
 */
export function assertJson(value: unknown, path: string): void {
	const fault = findJsonFault(value, Number.POSITIVE_INFINITY);
	if (fault) throw new TypeError(describeFault(path, fault));
}

/** Gives up, with `oversized`, as soon as the encoding is certain to exceed `maxBytes`. */
export function findJsonFault(value: unknown, maxBytes: number): JsonFault | undefined {
	return visit(value, { ancestors: [], bytesLeft: maxBytes });
}

export function describeFault(root: string, { rule, steps }: JsonFault): string {
	const path = steps.slice(0, MAX_PATH_STEPS).reduce(fieldPath, root);
	return `${path}${steps.length > MAX_PATH_STEPS ? "…" : ""} ${rule}`;
}

/** A field's name comes from the publisher, so it is shortened and made safe to print. */
export function fieldPath(parent: string, step: string | number): string {
	if (typeof step === "number") return `${parent}[${step}]`;
	const name = step.length > MAX_NAME_LENGTH ? `${step.slice(0, MAX_NAME_LENGTH)}…` : step;
	return IDENTIFIER.test(name)
		? `${parent}.${name}`
		: `${parent}[${printable(JSON.stringify(name))}]`;
}

function visit(value: unknown, walk: Walk): JsonFault | undefined {
	walk.bytesLeft -= typeof value === "string" ? value.length + 2 : 1;
	if (walk.bytesLeft < 0) return { rule: "is too large", steps: [], oversized: true };
	switch (typeof value) {
		case "string":
		case "boolean":
			return undefined;
		case "number":
			return Number.isFinite(value) ? undefined : notJson(String(value), "use a finite number");
		case "object":
			return value === null ? undefined : visitContainer(value, walk);
		case "undefined":
			return notJson("undefined", "use null or leave it out");
		default:
			return notJson(`a ${typeof value}`, "convert it or leave it out");
	}
}

function visitContainer(value: object, walk: Walk): JsonFault | undefined {
	const { ancestors } = walk;
	if (ancestors.includes(value)) return notJson("a cycle", "it refers back to what contains it");
	if (ancestors.length === MAX_DEPTH) {
		return { rule: `must not be nested more than ${MAX_DEPTH} levels deep`, steps: [] };
	}
	ancestors.push(value);
	if (Array.isArray(value)) {
		for (let index = 0; index < value.length; index++) {
			const fault = visit(value[index], walk);
			if (fault) return under(index, fault);
		}
	} else if (isPlainObject(value)) {
		for (const name of Object.keys(value)) {
			walk.bytesLeft -= name.length;
			const fault = visit(value[name], walk);
			if (fault) return under(name, fault);
		}
	} else {
		return instanceFault(value);
	}
	ancestors.pop();
	return undefined;
}

function instanceFault(value: object): JsonFault {
	const name = printable(String(value.constructor?.name || "a class")).slice(0, MAX_NAME_LENGTH);
	if (name === "Date") return notJson("a Date", "use toISOString()");
	if (name === "Promise") return notJson("a Promise", "await it");
	return notJson(`an instance of ${name}`, "use a plain object or an array");
}

function notJson(found: string, advice: string): JsonFault {
	return { rule: `must be JSON, not ${found}: ${advice}`, steps: [] };
}

function under(step: string | number, fault: JsonFault): JsonFault {
	fault.steps.unshift(step);
	return fault;
}
