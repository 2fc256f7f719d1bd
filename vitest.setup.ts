import { beforeEach, vi } from "vitest";

// Test files share their worker, so nothing that one test stubs may reach the next file or test.
function undoStubs(): void {
	vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks().useRealTimers();
}

undoStubs();
beforeEach(undoStubs);
