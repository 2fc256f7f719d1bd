import { join } from "node:path";
import { defineConfig } from "vitest/config";

const E2E = "**/e2e/**/*.test.ts";
/** It mocks a module, which would stay mocked for the next file. */
const MOCKING = "**/checkouts/recovery.test.ts";

/** Files share their worker unless `isolate`, so that each package's source is loaded once. */
const project = (
	name: string,
	include: string,
	{ isolate = false, except = [] as string[] } = {},
) => ({
	extends: true as const,
	test: {
		name,
		isolate,
		include: [include],
		exclude: ["**/node_modules/**", "**/dist/**", ".toolchain/**", ...except],
	},
});

export default defineConfig({
	// Tests import sibling packages from source, so they need no build.
	ssr: { resolve: { conditions: ["piw-source", "node"] } },
	test: {
		// They run in the order of their names, so the many short files fill the end.
		projects: [
			project("e2e", E2E),
			project("isolated", MOCKING, { isolate: true }),
			project("unit", "**/*.test.ts", { except: [E2E, MOCKING] }),
		],
		maxWorkers: 2,
		setupFiles: [join(import.meta.dirname, "vitest.setup.ts")],
		// A process that a test starts from the sources would otherwise strip their types each time.
		env: { NODE_COMPILE_CACHE: join(import.meta.dirname, "node_modules/.cache/node") },
		// These only catch a hang. Speed is measured by the benchmarks.
		testTimeout: 120_000,
		hookTimeout: 120_000,
		expect: { requireAssertions: true, poll: { timeout: 60_000 } },
	},
});
