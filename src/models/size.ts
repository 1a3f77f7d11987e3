import { billionsIn } from "./profile.ts";
import type { Model } from "./types.ts";

/** Rounded, since a model that is sold as 3B has 3.1 or 3.2. Undefined where neither its server nor its name tells. */
export function nominalBillions({ name, profile }: Pick<Model, "name" | "profile">): number | undefined {
  const billions = profile?.billions?.value ?? billionsIn(name);
  return billions === undefined ? undefined : Math.round(billions);
}
