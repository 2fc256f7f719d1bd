import { defineConfig } from "tsup";

export default defineConfig({
	entry: ["src/internal.ts"],
	format: "esm",
	target: "node22",
	clean: true,
});
