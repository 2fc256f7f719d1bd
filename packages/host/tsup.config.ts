import { defineConfig } from "tsup";

export default defineConfig({
	entry: [
		"src/index.ts",
		"src/internal.ts",
		"src/has-store.ts",
		"src/supervisor-main.ts",
		"src/traces-main.ts",
		"src/graph-thread.ts",
		"src/controller-thread.ts",
	],
	format: "esm",
	target: "node22",
	clean: true,
});
