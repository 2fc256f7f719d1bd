import { defineConfig } from "tsup";

export default defineConfig({
	entry: ["src/index.ts", "src/internal.ts", "src/mirrors.ts"],
	format: "esm",
	target: "node22",
	clean: true,
});
