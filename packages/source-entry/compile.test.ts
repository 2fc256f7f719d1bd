import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createJiti } from "jiti";
import { expect, it, onTestFinished } from "vitest";
import { compile } from "./compile.js";

const FILES = {
	"main.ts": `#!/usr/bin/env node
import type { Gone } from "./missing.ts";
import { count, raise } from "./counter.ts";
import data from "./data.json" with { type: "json" };
import * as native from "./native.mjs";
export { raise } from "./counter.ts";
const require = "its own";
raise();
export const seen = { count, data: data.word, native: native.waited, url: (() => import.meta.url)(), require };
export const near = import.meta.resolve("./counter.ts");
export const text: string = "import(x) import.meta.url";
export const later = async (name: string) => (await import(\`./\${name}.ts\`)).count;
export const stack = new Error().stack; // A comment ends the file.`,
	"counter.ts": "export let count: number = await 1;\nexport const raise = (): number => ++count;",
	"data.json": '{ "word": "read" }',
	"native.mjs": "export const waited = await true;",
};

it("gives a module the meaning that Node gives it, and keeps its lines", async () => {
	const folder = mkdtempSync(join(tmpdir(), "piw $& söurce "));
	onTestFinished(() => rmSync(folder, { recursive: true }));
	for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
	const file = join(folder, "main.ts");
	const main = await createJiti(file, { transform: compile, fsCache: false }).import(file);

	const url = pathToFileURL(file).href;
	expect(main.seen).toEqual({ count: 2, data: "read", native: true, url, require: "its own" });
	expect([main.raise(), await main.later("counter")]).toEqual([3, 3]);
	expect(main.near).toBe(new URL("counter.ts", url).href);
	expect(main.text).toBe("import(x) import.meta.url");
	expect(main.stack).toContain("main.ts:13:");
});
