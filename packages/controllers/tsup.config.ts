import { defineConfig } from "tsup";

export default defineConfig({
	entry: ["src/index.ts", "src/internal.ts"],
	format: "esm",
	target: "node22",
	clean: true,
});
