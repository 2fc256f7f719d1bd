import type { WorkerName } from "../internal.ts";
import { boundsTests } from "./bounds.fixture.ts";
import { conversationTests } from "./conversations.fixture.ts";
import { childTests, processTests } from "./processes.fixture.ts";
import { settingsTests } from "./settings.fixture.ts";
import { steeringTests } from "./steering.fixture.ts";
import { turnTests } from "./turns.fixture.ts";

/** Declares the tests that every worker must pass, on real Pi. */
export function conformanceTests(name: WorkerName) {
	conversationTests(name);
	turnTests(name);
	steeringTests(name);
	settingsTests(name);
	boundsTests(name);
	processTests(name);
	if (name !== "session") childTests(name);
}
