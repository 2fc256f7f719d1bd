import { describe } from "vitest";
import { conformanceTests } from "./conformance/suite.fixture.ts";

describe("the session worker", () => conformanceTests("session"));
