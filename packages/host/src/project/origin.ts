import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Project, realPath } from "./folders.ts";

// A store can arrive with a cloned repository. Each run carries a mark that only this user can
// make, for this folder, so that a run from anywhere else never goes on by itself.

export function keyPath({ agentDir }: Project): string {
	return join(agentDir, "piw", "origin-key");
}

/** The mark of runs started here. Undefined until one has been. */
function originMark(project: Project): string | undefined {
	try {
		const key = readFileSync(keyPath(project));
		const { createHmac } = process.getBuiltinModule("node:crypto");
		return createHmac("sha256", key).update(realPath(project.cwd)).digest("hex");
	} catch {
		return undefined;
	}
}

/** Undefined if Pi's agent folder cannot be written. */
export function makeOriginMark(project: Project): string | undefined {
	const known = originMark(project);
	if (known) return known;
	const { randomBytes } = process.getBuiltinModule("node:crypto");
	const path = keyPath(project);
	const draft = `${path}.${randomBytes(6).toString("hex")}`;
	try {
		mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
		writeFileSync(draft, randomBytes(32).toString("hex"), { mode: 0o600 });
		try {
			// Of two processes that get here at once, one wins, and both then read its key.
			linkSync(draft, path);
		} finally {
			rmSync(draft);
		}
	} catch {}
	return originMark(project);
}

export function wasStartedHere(project: Project, runId: string): boolean {
	const origin = project.engine.runs.setup(runId).metadata?.origin;
	return origin !== undefined && origin === originMark(project);
}
