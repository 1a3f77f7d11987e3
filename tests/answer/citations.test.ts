import assert from "node:assert/strict";
import { citationsIn } from "../../src/answer/citations.ts";

const PATHS = ["shop/cart.py", "my notes/to do.md", "pages/[id].tsx"];
const SHOWN = PATHS.map((path) => ({ path, spans: [[1, 3], [6, 9], [198, 200]] }));
const judged = (answer) =>
  citationsIn(answer, SHOWN, PATHS).map(({ path, span, verified }) => `${path} ${span} ${verified}`);

Deno.test("a citation is found whatever its path holds, and whatever stands before it", () => {
  assert.deepEqual(
    judged("见shop/cart.py:3，在cart.py:2。`my notes/to do.md:1`, pages/[id].tsx:2, **shop/cart.py**:77"),
    [
      "shop/cart.py 3,3 true",
      "shop/cart.py 2,2 true",
      "my notes/to do.md 1,1 true",
      "pages/[id].tsx 2,2 true",
      "shop/cart.py 77,77 false",
    ],
  );
});

Deno.test("each line of a list is checked, and a range must have been shown for the most part", () => {
  assert.deepEqual(judged("shop/cart.py:1-9, 88. In shop/cart.py:1-200, 50 items fit."), [
    "shop/cart.py 1,9 true",
    "shop/cart.py 88,88 false",
    "shop/cart.py 1,200 false",
  ]);
});
