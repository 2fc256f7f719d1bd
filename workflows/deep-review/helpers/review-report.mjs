export { reviewReport as default } from "@piw/workflows/kit";
