import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { defineConfig } from "tsup";

export default defineConfig({
	entry: { index: "src/index.ts", internal: "src/internal.ts", serve: "src/bridge/serve.ts" },
	format: "esm",
	target: "node22",
	clean: true,
	// Pi loads these entries itself, as TypeScript.
	async onSuccess() {
		const entry = readFileSync("src/bridge/pi-entry.ts", "utf8");
		writeFileSync("dist/pi-entry.ts", entry.replace("./serve.ts", "./serve.js"));
		copyFileSync("src/session/ai-entry.ts", "dist/ai-entry.ts");
	},
});
