import { defineConfig } from "tsup";

export default defineConfig({
	entry: ["src/index.ts", "src/kit/index.js"],
	// The kit is hashed by its folder, so none of it may move into a shared chunk.
	splitting: false,
	format: "esm",
	target: "node22",
	clean: true,
});
