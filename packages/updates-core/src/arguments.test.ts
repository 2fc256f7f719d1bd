import { expect, it } from "vitest";
import * as piw from "./index.ts";
import { sample } from "./samples.fixture.ts";

const samples = [sample(0, 0)];
const estimate = piw.estimateProgress("job", samples);

function usedSampler() {
	const sampler = piw.createProgressSampler();
	sampler.accept(samples[0]);
	return sampler;
}

it.for([
	[() => piw.createProgressTracker(), "key must be a string"],
	[() => piw.estimateProgress(samples), "key must be a string"],
	[() => piw.estimateProgress("job", samples, Date.now()), "now must be a valid Date"],
	[() => piw.estimateProgress("job", samples, new Date("soon")), "now must be a valid Date"],
	[() => piw.formatProgressLine(estimate, 0), "now must be a valid Date"],
	[() => piw.formatProgressReport([estimate], new Date()), "nextCheckMinutes must be"],
	[() => piw.createProgressSampler({ minInterval: 5 }), 'no option "minInterval"'],
	[() => piw.createProgressSampler(500), "takes an object"],
	[() => piw.createProgressTracker("job", usedSampler().save()), "The saved tracker state must be"],
])("names a wrong argument: %#", ([call, message]) => {
	expect(call).toThrow(message);
});
