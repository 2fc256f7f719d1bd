import { readFileSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { defineConfig } from "tsup";

export default defineConfig({
	entry: ["src/index.ts"],
	format: "esm",
	target: "node22",
	clean: true,
	// Pi loads this at every start, where each further file costs time.
	noExternal: ["@piw/host/has-store"],
	async onSuccess() {
		const entry = readFileSync("src/extension.ts", "utf8");
		writeFileSync("dist/extension.ts", entry.replace("./index.ts", "./index.js"));
		// The guide's scaffolds are a link to those of @piw/workflows, and a tarball holds no links.
		await cp("skills", "dist/skills", { recursive: true, dereference: true });
	},
});
