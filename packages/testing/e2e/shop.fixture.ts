import { callTool, useSandbox } from "../src/index.ts";
import { commitAll, playStages, serveSite } from "./bundles.fixture.ts";

// A small shop with an uncommitted change, and a careful agent for each bundled workflow.

const CART = `import { rateFor } from "./tax.js";

export function subtotal(items) {
	let sum = 0;
	for (let i = 0; i < items.length; i++) sum += items[i].cents * items[i].count;
	return sum;
}

export function total(items, country) {
	const sum = subtotal(items);
	return Math.round(sum * (1 + rateFor(country)));
}
`;
const ORDERS = `import { total } from "./cart.js";

export async function placeOrder(db, user, cart) {
	if (!user.isVerified) throw new Error("Verify your address first");
	const cents = total(cart.items, user.country);
	const id = await db.insert("orders", { userId: user.id, cents });
	return { id, cents };
}

export function findOrders(db, user) {
	return db.query("select * from orders where user_id = ?", [user.id]);
}
`;
const COUPONS = `export function discount(sum, coupon) {
	if (!coupon) return sum;
	if (coupon.kind === "percent") return sum - (sum * coupon.percent) / 100;
	return sum - coupon.cents;
}

export async function findCoupon(db, code) {
	const [coupon] = await db.query("select * from coupons where code = '" + code + "'");
	return coupon;
}
`;
const BEFORE = {
	"src/cart.js": CART,
	"src/orders.js": ORDERS,
	"src/tax.js": 'export const rateFor = (country) => (country === "DE" ? 0.19 : 0.2);\n',
	"docs/spec.md": "A coupon never takes a total below zero.\nOnly verified users can order.\n",
};
const AFTER = {
	"src/coupons.js": COUPONS,
	"src/cart.js": `import { discount } from "./coupons.js";\n${CART}`
		.replace("i < items", "i <= items")
		.replace("total(items, country)", "total(items, country, coupon)")
		.replace("sum = subtotal(items)", "sum = discount(subtotal(items), coupon)"),
	"src/orders.js": `import { findCoupon } from "./coupons.js";\n${ORDERS}`
		.replace(/if \(!user.*/, "const coupon = await findCoupon(db, cart.code);")
		.replace("user.country)", "user.country, coupon)"),
};

function cite(file, line, removed) {
	const lines = ((!removed && AFTER[file]) || BEFORE[file]).split("\n");
	return { file, line, quote: lines[line - 1].trim(), ...(removed && { removed }) };
}

const finding = (severity, title, place) => ({
	severity,
	title,
	...place,
	problemStatement: `${title}. An ordinary order reaches this line, and nothing on the way stops it.`,
	fix: "Change this line, and add a test for it.",
});
const FALSE_ALARM = finding("low", "A cart with no coupon crashes", cite("src/coupons.js", 4));
const BY_LENS = {
	totals: [
		finding("high", "The loop reads past the last item", cite("src/cart.js", 6)),
		FALSE_ALARM,
	],
	input: [finding("critical", "A coupon code is run as SQL", cite("src/coupons.js", 8))],
	access: [finding("high", "Unverified users can order", cite("src/orders.js", 4, true))],
};
const SUMMARY = { summary: "Hold the merge.", nextSteps: ["Bind the coupon code."] };

function* review(findings) {
	yield ["read", { path: findings[0]?.file ?? "src/cart.js" }];
	yield ["grep", { pattern: "total\\(", path: "src" }];
	return { findings, unchecked: [] };
}

function* verify({ id, title, severity, file, line, removed }) {
	yield ["read", { path: file }];
	yield ["grep", { pattern: "placeOrder|discount", path: "src" }];
	const isFalse = title === FALSE_ALARM.title;
	const evidence = [isFalse ? cite(file, 2) : cite(file, line, removed), cite("docs/spec.md", 1)];
	return {
		id,
		reason: "I followed it through.",
		evidence,
		verdict: isFalse ? "DROP" : "KEEP",
		severity,
	};
}

function* survey(result) {
	yield ["ls", { path: "src" }];
	yield ["read", { path: "src/orders.js" }];
	return result;
}

const reviews = {
	triage: () =>
		survey({
			intent: "Add coupons to orders. Totals stay right, and only verified users order.",
			reviewLenses: Object.keys(BY_LENS).map((name) => ({
				name,
				question: `Does the change keep ${name} right?`,
				files: ["src/cart.js"],
			})),
		}),
	reviewers: ({ name }) => review(BY_LENS[name]),
	"devil-advocate": verify,
	"verify-findings": verify,
	report: SUMMARY,

	"extract-spec": () =>
		survey({
			requirements: [{ id: "R1", text: "No total is negative.", strength: "must", source: "task" }],
			omitted: [],
		}),
	*"candidate-findings"() {
		const coverage = [{ id: "R1", status: "not_met", implementation: cite("src/coupons.js", 4) }];
		return { coverage, ...(yield* review(Object.values(BY_LENS).flat())) };
	},

	"api-contract-impact": () => review(BY_LENS.totals),
	"security-performance-impact": () => review([...BY_LENS.input, ...BY_LENS.access]),
	"impact-synthesis": { ...SUMMARY, affectedAreas: [{ area: "Orders", effect: "They fail." }] },
	*"*"() {
		return { entries: [], ...(yield* review([])) };
	},
};

const TOPICS = ["limits", "retention", "pricing"];
const FACTS = Array.from({ length: 8 }, (_, n) => ({
	path: `/${TOPICS[n % 3]}`,
	text: `On plan ${n + 1}, a "standard" queue holds at most ${n + 1}00 messages, and it's billed by the day.`,
}));
const FILLER =
	"This page describes how the service behaves in every region and on every plan. ".repeat(8);
const pageOf = (path) =>
	FACTS.filter((fact) => fact.path === path)
		.map(({ text }) => `${FILLER}${text} `)
		.join("") + FILLER;

function* readPage(url, facts) {
	const { sourceRef } = JSON.parse(yield ["workflow_web_fetch_source", { url }]).card;
	yield ["workflow_web_source_read", { sourceRef, queries: facts }];
	return facts.map((quote) => ({ url, sourceRef, quote }));
}

function* checkClaim({ id, claim, leads: [url] }) {
	const evidence = yield* readPage(url, [claim]);
	return { id, evidence, reason: "The manual says so.", status: "verified" };
}

const research = (origin) => ({
	plan: {
		framing: "How large can our queue get, and at what price?",
		researchQuestions: TOPICS.map((question) => ({ question, lookFor: "The manual." })),
	},
	*"research-questions"({ question }) {
		yield ["workflow_web_search", { query: question }];
		const facts = FACTS.filter(({ path }) => path === `/${question}`).map(({ text }) => text);
		const found = yield* readPage(`${origin}/${question}`, facts);
		return { claims: found.map((one) => ({ claim: one.quote, evidence: [one] })), gaps: [] };
	},
	"normalize-claims": {
		claims: FACTS.map(({ path, text }) => ({ claim: text, leads: [origin + path] })),
	},
	*"verify-claims"(item) {
		if (!item.claims) return yield* checkClaim(item);
		const results = [];
		for (const claim of item.claims) results.push(yield* checkClaim(claim));
		return { results };
	},
	"final-audit": {
		answer: [{ text: "It depends on the plan.", claimIds: ["claim-001", "claim-008"] }],
		caveats: [],
		openQuestions: [],
	},
});

function observe({ prompt }) {
	const [, step, attempt] = /"step": ?"(\w+)", ?"attempt": ?"([\w-]+)"/.exec(prompt);
	const output = { route: "stop", report: "The import is done." };
	return callTool("workflow", { action: "submit", step, attempt, output });
}

/** The shop in a sandbox, and the script that plays every bundled workflow there. */
export async function useShop() {
	const box = await useSandbox({ files: BEFORE });
	await commitAll(box);
	await box.write(AFTER);
	const pages = Object.fromEntries(TOPICS.map((topic) => [`/${topic}`, pageOf(`/${topic}`)]));
	const { origin } = await serveSite(box, pages);
	const stages = playStages({ ...reviews, ...research(origin) });
	const script = (request) => {
		if (/ of stage /.test(request.messages[0].text)) return stages(request);
		return request.toolResults.length > 0 ? "Done." : observe(request);
	};
	return { box, script };
}
