import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
	// Tests import sibling packages from source, so they need no build.
	ssr: { resolve: { conditions: ["piw-source", "node"] } },
	test: {
		include: ["**/*.test.ts"],
		exclude: ["**/node_modules/**", "**/dist/**"],
		maxWorkers: 2,
		// A process that a test starts from the sources would otherwise strip their types each time.
		env: { NODE_COMPILE_CACHE: join(import.meta.dirname, "node_modules/.cache/node") },
		// These only catch a hang. Speed is measured by the benchmarks.
		testTimeout: 120_000,
		hookTimeout: 120_000,
		expect: { requireAssertions: true, poll: { timeout: 60_000 } },
	},
});
