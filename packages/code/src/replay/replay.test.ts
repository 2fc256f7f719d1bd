import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Replay } from "./replay.ts";

describe("the record", () => {
	it("gives back any history in its first order, however the work finishes this time", async () => {
		const play = (events, picks) => {
			const replay = new Replay([...events], (event) => events.push(event));
			const [open, queue, order] = [[], [], []];
			let made = 0;
			const issue = (cause) => {
				if (made < 12)
					open.push(
						replay.issue({ kind: "agent", name: `${made++} after ${cause}`, requestHash: "" }),
					);
			};
			for (const cause of ["a", "b", "c"]) issue(cause);
			for (let turn = 0; open.length > 0; turn++) {
				const [call] = open.splice(picks[turn] % open.length, 1);
				replay.finish(call, {}, () => queue.push(call.number));
				while (queue.length > 0) {
					const number = queue.shift();
					order.push(number);
					issue(number);
				}
			}
			return order;
		};
		const picks = fc.array(fc.nat(), { minLength: 12, maxLength: 12 });
		await fc.assert(
			fc.property(picks, picks, (first, second) => {
				const events = [];
				const order = play(events, first);
				expect(play(events, second)).toEqual(order);
				expect([order.length, events.length]).toEqual([12, 24]);
			}),
			{ seed: 5 },
		);
	});
});
