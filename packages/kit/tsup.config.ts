import { defineConfig } from "tsup";

export default defineConfig({
	entry: ["src/index.js"],
	format: "esm",
	target: "node22",
	clean: true,
});
