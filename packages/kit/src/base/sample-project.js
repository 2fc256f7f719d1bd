/** The files that `spec.fixtures.json` cites. A dry run checks its sample answers against them. */
export const SAMPLE_FILES = new Map([
	[
		"sample/cart.js",
		`export function total(items, coupon) {
	const sum = items.reduce((cents, item) => cents + item.cents * item.count, 0);
	if (!coupon) return sum;
	return sum - coupon.cents;
}

export function shipping(cents) {
	return cents > 5000 ? 0 : 490;
}
`,
	],
	[
		"sample/cart.test.js",
		`it("multiplies each price by its count", () => {
	expect(total([{ cents: 250, count: 4 }])).toBe(1000);
});
`,
	],
	[
		"sample/pricing.md",
		`A total is the sum of each price times its count.
A coupon never takes a total below zero.
Shipping is free for orders of €50.00 or more.
Other orders ship for €4.90.
`,
	],
]);
