import { expect, it } from "vitest";
import { sharingPrefix } from "./shared-prefix.ts";

const cache_control = { type: "ephemeral", ttl: "1h" };
const send = (payload, options = {}) =>
	sharingPrefix([{}, { messages: [] }, options], "# Own\n")[2].onPayload(payload);
const text = "Shared.\n# Own\nMine.";
const [shared, own] = [{ text: "Shared.\n" }, { text: "# Own\nMine." }];

it("stays within four breakpoints on a subscription, and keeps the user's lifetime", async () => {
	const { system, messages } = await send({
		system: [
			{ text: "Identity", cache_control },
			{ text: "System", cache_control },
		],
		tools: [{ cache_control }],
		messages: [{ role: "user", content: [{ text, cache_control }] }],
	});
	expect(system).toEqual([{ text: "Identity" }, { text: "System", cache_control }]);
	expect(messages[0].content).toEqual([
		{ ...shared, cache_control },
		{ ...own, cache_control },
	]);
});

it("gives Bedrock a cache point", async () => {
	const point = { cachePoint: { type: "default" } };
	const { messages } = await send({ messages: [{ role: "user", content: [{ text }, point] }] });
	expect(messages[0].content).toEqual([shared, point, own, point]);
});

it("adds nothing for a provider that takes no markers, and lets an extension go first", async () => {
	const payload = () => ({ messages: [{ role: "user", content: text }] });
	expect(await send({}, { onPayload: payload })).toEqual(payload());
});
