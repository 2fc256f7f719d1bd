import * as v from "valibot";
import { fields, numberFrom, readShape, text, wholeNumberFrom } from "../lib/input-shape.ts";

export const MAX_CHECKS = 1_000;

const inputShape = fields({
	task: text(),
	stopWhen: v.optional(text()),
	everyMinutes: v.optional(numberFrom(1, 1_440), 30),
	maxChecks: v.optional(wholeNumberFrom(1, MAX_CHECKS), MAX_CHECKS),
});

export type MonitorInput = v.InferOutput<typeof inputShape>;

export const readMonitorInput = (raw: unknown): MonitorInput => readShape(inputShape, raw, "input");
