import * as v from "valibot";
import { fields, numberFrom, readShape, text } from "../lib/input-shape.ts";

const trackText = (maxChars: number) =>
	v.pipe(
		text(),
		v.maxGraphemes(maxChars, `must be at most ${maxChars} characters`),
		v.regex(/^\P{Cc}*$/u, "must be one line of plain text"),
	);
const lineText = () => v.pipe(text(), v.regex(/^[^\r\n]*$/, "must be one line"));

const inputShape = v.pipe(
	fields({
		task: v.optional(text()),
		command: v.optional(text()),
		log: v.optional(text()),
		label: v.optional(trackText(80)),
		unit: v.optional(trackText(32)),
		parser: v.optional(
			v.picklist(
				["auto", "ndjson", "fraction", "percent"],
				"must be auto, ndjson, fraction or percent",
			),
			"auto",
		),
		progressText: v.optional(lineText()),
		doneText: v.optional(lineText()),
		failText: v.optional(lineText()),
		everySeconds: v.optional(numberFrom(0.1, 86_400), 15),
		stallMinutes: v.optional(numberFrom(0.01, 43_200), 15),
		timeoutSeconds: v.optional(numberFrom(0.1, 3_600), 60),
	}),
	v.check(
		({ task, command, log }) => [task, command, log].filter(Boolean).length === 1,
		'must name one log or one command, such as train.log or "ssh host tail -n1 train.log"',
	),
);

export type WatchInput = v.InferOutput<typeof inputShape>;

export const readWatchInput = (raw: unknown): WatchInput => readShape(inputShape, raw, "input");
