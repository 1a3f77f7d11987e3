/** Rolls back what a killed command left half written. Returns what to tell the user: nothing, as a rule. */
export declare function recoverInterrupted(repo: string): Promise<string[]>;
