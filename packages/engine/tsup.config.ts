import { defineConfig } from "tsup";

export default defineConfig({
	entry: ["src/index.ts", "src/testing/index.ts", "src/internal.ts"],
	// The entries share chunks, so that each class exists once.
	splitting: true,
	format: "esm",
	target: "node22",
	clean: true,
});
