const TRADES = ["geo", "mail", "audio", "chess", "garden", "ledger"];

/** Source files that have nothing to do with a shop, and together overflow a small window. */
export function crowd(files = 48) {
  return Object.fromEntries(Array.from({ length: files }, (_, at) => {
    const trade = TRADES[at % TRADES.length];
    const steps = Array.from({ length: 20 }, (_, step) => `    level = level * ${step + 2} + ${at}\n`).join("");
    return [`${trade}/part_${at}.py`, `def tune_${trade}_${at}(level):\n${steps}    return level\n`];
  }));
}
