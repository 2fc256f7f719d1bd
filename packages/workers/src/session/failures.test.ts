import { expect, it } from "vitest";
import { classifyFailure } from "./failures.ts";

it.each([
	["throttled", '529 {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}'],
	["throttled", '{"type":"error","error":{"type":"overloaded_error"}}'],
	["throttled", "Throttling error: Too many tokens, please wait before trying again."],
	["throttled", '{"error":{"code":429,"message":"Quota exceeded. Please retry in 23.5s."}}'],
	["throttled", "429 Rate limit reached. Add a card at /account/billing. Please try again in 20s."],
	["quota", "429 You exceeded your current quota, please check your plan and billing details."],
	["quota", "400 Your credit balance is too low to access the API."],
	["quota", "402 Payment required"],
	["quota", "You have hit your usage limit."],
	["auth", "403 Forbidden"],
	["auth", "400 API key not valid. Please pass a valid API key."],
	["auth", 'No API key found for "mine". Use /login.'],
	["transient", "502 Bad gateway"],
	["transient", "Connection error."],
	["transient", "OAuth refresh failed: fetch failed"],
	["transient", "Stream ended without finish_reason"],
	["fatal", "400 prompt is too long: 250429 tokens > 200000 maximum"],
	["fatal", "500 the request exceeds the available context size"],
	["fatal", "400 Invalid value for 'timeout'"],
	["fatal", "404 The model does not exist"],
	["fatal", "Cannot read line 503"],
])("takes as %s: %s", (kind, message) => {
	expect(classifyFailure(message).kind).toBe(kind);
});

it.each([
	[{ "retry-after": "2" }, 2000],
	[{ "retry-after": "0" }, 0],
	[{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
	[{ "retry-after": "Thu, 01 Jan 2015 00:00:00 GMT" }, 0],
	[{ "retry-after": "soon" }, undefined],
	[{}, undefined],
])("reads the headers %j as a wait of %s ms", (headers, waitMs) => {
	expect(classifyFailure("Slow down", { status: 429, headers }).retryAfterMs).toBe(waitMs);
});

it.each([
	["in 7m12s", 432_000],
	["in 20ms", 20],
	["after 453 milliseconds", 453],
	["in 1 Minute 30 Seconds", 90_000],
	["in 2 days", 172_800_000],
	["in 1 moment", undefined],
])("reads a wait %s as %s ms", (words, waitMs) => {
	expect(classifyFailure(`429 Please try again ${words}.`).retryAfterMs).toBe(waitMs);
});

it.each([
	['400: {"message":"No such parameter."}', "400: No such parameter."],
	['529 {"type":"error","error":{"type":"overloaded_error","message":"Busy"}}', "529 Busy"],
	['400 {"error":{"message":"Provider error","metadata":{"raw":"Too long"}}}', undefined],
	['{"error":{"type":"overloaded_error"}}', undefined],
	["Unexpected { at 3", undefined],
])("shows %s as %s, or else as it came", (text, shown) => {
	expect(classifyFailure(text).message).toBe(shown ?? text);
});

it("takes a wait of hours as a spent allowance", () => {
	const headers = { "retry-after": new Date(Date.now() + 5 * 3_600_000).toUTCString() };
	expect(classifyFailure("Slow down", { status: 429, headers }).kind).toBe("quota");
});
