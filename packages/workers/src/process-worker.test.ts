import { describe } from "vitest";
import { conformanceTests } from "./conformance/suite.fixture.ts";

describe("the process worker", () => conformanceTests("process"));
