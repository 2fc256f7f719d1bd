export * from "@piw/kit";
