import { readFileSync, writeFileSync } from "node:fs";
import { defineConfig } from "tsup";

export default defineConfig({
	entry: ["src/index.ts"],
	format: "esm",
	target: "node22",
	clean: true,
	async onSuccess() {
		const entry = readFileSync("src/extension.ts", "utf8");
		writeFileSync("dist/extension.ts", entry.replace("./index.ts", "./index.js"));
	},
});
