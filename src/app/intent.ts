// For screens, which take no value from threads.
export { intentOf } from "../threads/intent.ts";
