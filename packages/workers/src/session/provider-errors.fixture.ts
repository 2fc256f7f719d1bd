import { crc32 } from "node:zlib";

// Errors in each provider's wire format. The bodies follow the providers' shapes and wording, and
// their classes are model-labelled.

const json = (status, body, headers = {}) => ({
	status,
	headers: { "content-type": "application/json", ...headers },
	body: JSON.stringify(body),
});

const sse = (...events) => ({
	status: 200,
	headers: { "content-type": "text/event-stream" },
	body: events
		.map((e) => `${e.type ? `event: ${e.type}\n` : ""}data: ${JSON.stringify(e)}\n\n`)
		.join(""),
});

const claude = (type, message) => ({ type: "error", error: { type, message } });
const claudeMidway = (type, message) =>
	sse(
		{ type: "message_start", message: { id: "m", content: [], usage: { input_tokens: 9 } } },
		claude(type, message),
	);

const openAi = (code, message, more = {}) => ({ error: { code, type: code, message, ...more } });
const failedResponse = (code, message) =>
	sse(
		{ type: "response.created", response: { id: "r" } },
		{ type: "response.failed", response: { id: "r", status: "failed", error: { code, message } } },
	);
const chunkThen = (last) => sse({ choices: [{ index: 0, delta: { content: "Hal" } }] }, last);

const google = (code, status, message, ...details) =>
	json(code, { error: { code, status, message, details } });
const violated = (quotaId) => ({ violations: [{ quotaId }] });
const stoppedFor = (finishReason) =>
	sse({ candidates: [{ content: { role: "model", parts: [] }, finishReason }] });

const aws = (status, type, message) => json(status, { message }, { "x-amzn-errortype": type });

/** One frame of AWS's binary event stream. */
function awsMidway(type, message) {
	const fields = { ":message-type": "exception", ":exception-type": type };
	const head = Buffer.concat(
		Object.entries(fields).flatMap(([name, value]) =>
			[[name.length], name, [7, 0, value.length], value].map((part) => Buffer.from(part)),
		),
	);
	const payload = Buffer.from(JSON.stringify({ message }));
	const frame = Buffer.concat([Buffer.alloc(12), head, payload, Buffer.alloc(4)]);
	frame.writeUInt32BE(frame.length, 0);
	frame.writeUInt32BE(head.length, 4);
	frame.writeUInt32BE(crc32(frame.subarray(0, 8)), 8);
	frame.writeUInt32BE(crc32(frame.subarray(0, -4)), frame.length - 4);
	const headers = { "content-type": "application/vnd.amazon.eventstream" };
	return { status: 200, headers, body: frame };
}

const INVALID = "invalid_request_error";
const OVER_QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const EXHAUSTED = "RESOURCE_EXHAUSTED";

// biome-ignore format: one error to a line.
export const PROVIDER_ERRORS = {
	"anthropic-messages": [
		["quota", json(400, claude(INVALID, "You're out of extra usage. Add more in your settings."))],
		["quota", json(400, claude(INVALID, "Your credit balance is too low to access the API."))],
		["quota", json(400, claude(INVALID, "You have reached your specified API usage limits."))],
		["quota", json(429, claude("rate_limit_error", "This request would exceed your account's rate limit."), { "retry-after": "9000" })],
		["throttled", json(429, claude("rate_limit_error", "This request would exceed the rate limit of 30,000 input tokens per minute. Reduce the prompt length, or ask sales about a higher usage limit."))],
		["throttled", json(529, claude("overloaded_error", "Overloaded"))],
		["throttled", claudeMidway("overloaded_error", "Overloaded")],
		["transient", claudeMidway("api_error", "Internal server error")],
		["auth", json(401, claude("authentication_error", "invalid x-api-key"))],
		["auth", json(400, claude(INVALID, "This organization has been disabled."))],
		["fatal", json(413, claude("request_too_large", "Request exceeds the maximum size"))],
		["fatal", json(400, claude(INVALID, "Output blocked by content filtering policy"))],
	],
	"openai-responses": [
		["fatal", json(429, openAi("rate_limit_exceeded", "Request too large for m on tokens per min (TPM): Limit 30000, Requested 41000."))],
		["throttled", json(429, openAi("rate_limit_exceeded", "Rate limit reached for m on tokens per min (TPM): Limit 30000, Used 29000, Requested 4000. Please try again in 6s."))],
		["throttled", failedResponse("rate_limit_exceeded", "Rate limit reached. Please try again in 1.2s.")],
		["quota", failedResponse("insufficient_quota", OVER_QUOTA)],
		["quota", json(429, openAi("subscription_sharing_usage_limit_exceeded", "Limit reached"))],
		["quota", json(400, openAi("billing_hard_limit_reached", "Billing hard limit has been reached"))],
		["transient", failedResponse("server_error", "An error occurred. You can retry your request.")],
		["fatal", json(400, openAi("invalid_prompt", "Your prompt was flagged as potentially violating our usage policy."))],
		["fatal", failedResponse("context_length_exceeded", "Your input exceeds the context window of this model.")],
	],
	"openai-codex-responses": [
		["throttled", json(429, openAi("rate_limit_exceeded", "Rate limit reached."), { "retry-after": "2" })],
		["throttled", json(429, openAi("slow_down", "Your request rate increased too quickly."))],
		["throttled", failedResponse("server_is_overloaded", "Our servers are currently overloaded.")],
		["quota", json(429, openAi("usage_limit_reached", "The usage limit has been reached", { plan_type: "plus" }))],
		["transient", failedResponse("server_error", "An error occurred. You can retry your request.")],
	],
	"openai-completions": [
		["fatal", json(403, openAi(403, 'm requires moderation. Your input was flagged for "harassment". No credits were charged.'))],
		["fatal", json(400, openAi("content_filter", "The prompt triggered the content management policy."))],
		["fatal", json(413, openAi("rate_limit_exceeded", "Request too large for m on tokens per minute (TPM): Limit 6000, Requested 9000"))],
		["fatal", json(500, openAi(500, "Range of input length should be [1, 30720]"))],
		["fatal", sse({ choices: [{ index: 0, delta: {}, finish_reason: "content_filter" }] })],
		["quota", json(200, openAi(402, "Insufficient credits"))],
		["quota", chunkThen(openAi(402, "This request requires more credits, or fewer max_tokens."))],
		["quota", json(403, openAi(403, "Key limit exceeded (total limit)."))],
		["quota", json(429, openAi(429, "Rate limit exceeded: free-models-per-day."))],
		["quota", json(400, openAi("budget_exceeded", "Budget has been exceeded! Current cost: 10.2, Max budget: 10"))],
		["throttled", json(200, openAi(429, "Slow down"))],
		["throttled", chunkThen(openAi(429, "Provider returned error", { metadata: { raw: "m is rate-limited upstream." } }))],
		["transient", sse({ error: { message: "The provider ended the response before it was complete." } })],
		["transient", chunkThen(openAi(502, "Bad gateway"))],
		["transient", { status: 524, headers: { "content-type": "text/html" }, body: "<h1>A timeout occurred</h1>" }],
	],
	"google-generative-ai": [
		["quota", google(429, EXHAUSTED, OVER_QUOTA, violated("GenerateRequestsPerDayPerProject"), { retryDelay: "3s" })],
		["throttled", google(429, EXHAUSTED, OVER_QUOTA, violated("GenerateRequestsPerMinutePerProject"), { retryDelay: "3s" })],
		["throttled", google(429, EXHAUSTED, "Quota exceeded for generate_content_requests_per_minute_per_project.")],
		["throttled", google(429, EXHAUSTED, "Resource has been exhausted (e.g. check quota).")],
		["throttled", google(503, "UNAVAILABLE", "This model is currently experiencing high demand.")],
		["auth", google(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.")],
		["transient", stoppedFor("MALFORMED_RESPONSE")],
		["fatal", stoppedFor("SAFETY")],
	],
	"bedrock-converse-stream": [
		["quota", aws(429, "ThrottlingException", "Too many tokens per day, please wait before trying again.")],
		["throttled", aws(429, "ThrottlingException", "Too many requests, please wait before trying again.")],
		["throttled", awsMidway("throttlingException", "Too many tokens, please wait before trying again.")],
		["transient", aws(500, "InternalServerException", "The system encountered an unexpected error.")],
		["transient", awsMidway("modelStreamErrorException", "The model stream was cut off.")],
		["auth", aws(403, "ExpiredTokenException", "The security token included in the request is expired")],
		["fatal", aws(400, "ValidationException", "Input is too long for requested model.")],
	],
};
