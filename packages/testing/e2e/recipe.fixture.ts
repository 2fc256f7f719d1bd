import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { piwCommand } from "../src/index.ts";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));

export function putScriptOnPath(box, name, body) {
	writeFileSync(join(box.root, "bin", name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

export function putOnPath(box, name, command = piwCommand()) {
	const words = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
	putScriptOnPath(box, name, `exec ${words.join(" ")} "$@"`);
}

/** Runs lines as a person would paste them, and stops at the first that fails. */
export function paste(box, lines, options = {}) {
	return box.run(["bash", "-e", "-c", lines], options);
}
