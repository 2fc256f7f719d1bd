import { hashOf } from "@piw/tasks/internal";

/** An id as it appears in a task's key. It is empty when nothing of it is usable. */
export function cleanId(id: string): string {
	if (/^[a-z0-9_.]([a-z0-9_.-]{0,62}[a-z0-9_.])?$/.test(id)) return id;
	const dashed = id
		.trim()
		.toLowerCase()
		.replaceAll(/[^a-z0-9_.-]+/g, "-");
	return dashed
		.replace(/^-+/, "")
		.replace(/(?<!-)-+$/, "")
		.slice(0, 64);
}

/** A key for a value whose usual one is taken. It is the same in every run. */
export function keyApart(usual: string, value: unknown): string {
	return `${usual}-${Buffer.from(hashOf(value), "base64url").toString("hex", 0, 5)}`;
}
