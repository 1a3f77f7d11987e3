export type ModelEvent = { readonly type: "model.delta"; readonly text: string };
