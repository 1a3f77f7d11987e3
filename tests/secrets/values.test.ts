import assert from "node:assert/strict";
import { gatedModel } from "../../src/secrets/gated-model.ts";
import { secretsInCommand, secretsInTask } from "../../src/secrets/known-values.ts";
import { tempDir } from "../support/repo.ts";
import { gateOn, madeUp, utf16 } from "./support.ts";

const KEY = `pay_${madeUp(40)}`;
const leftOf = (gate, values) =>
  values.filter((value) => gate.clean(`got '${value}' here`) !== "got '[redacted]' here");

Deno.test("the values of secret files are known, wherever the files lie and however they were saved", async () => {
  const values = Array.from({ length: 11 }, (_, n) => `value-number-${n}-here`);
  using outside = tempDir({ env: `A=${values[0]}\n` });
  using gate = await gateOn({
    ".gitignore": "local/\n.env*\n",
    "web/.env.local": utf16(`A="${values[1]}" # ours\r\nexport B='${values[2]}'\r\n`),
    ".env.test": utf16(`A = ${values[3]}\r\n`, { hasMark: false }),
    "local/deep/.env": `A=${values[4]}\rB=${values[5]}\r`,
    "secrets.json": JSON.stringify({ user: "app", password: values[6], nested: { apiKey: values[7] } }),
    "credentials.xml": `<db><password>${values[8]}</password></db>`,
    ".netrc": `machine example.com login me password ${values[9]}`,
    "conf/dev.conf": `A=${values[10]}\n`,
  }, {
    prepare(repo) {
      Deno.symlinkSync(outside.path("env"), repo.path(".env"));
      Deno.symlinkSync("conf/dev.conf", repo.path(".env.dev"));
      Deno.symlinkSync("gone", repo.path(".env.old"));
    },
  });
  assert.deepEqual(leftOf(gate, values), []);
});

Deno.test("keys in a command or a task are known", async () => {
  using gate = await gateOn({});
  const keys = Array.from({ length: 4 }, (_, n) => madeUp(24, n));
  gate.learn(secretsInCommand(
    `PAY_API_KEY=plain-words-key DB_PASS="two words" sh -c 'X_TOKEN=inner-token-1 mvn -Dapi.key=hunter42 --token ${
      keys[0]
    }'`,
  ));
  gate.learn(secretsInTask(
    `It fails with my key ${keys[1]}.\ncurl -H "X-Api-Key: ${keys[2]}" https://me:${keys[3]}@example.com\n` +
      "I set SHOP_SECRET=pasted-by-hand, and the password is tr0ub4dor.",
  ));
  const given = ["plain-words-key", "two words", "inner-token-1", "hunter42", "pasted-by-hand", "tr0ub4dor"];
  assert.deepEqual(leftOf(gate, [...keys, ...given]), []);
  assert.doesNotMatch(gate.takeNews().join(), new RegExp([...keys, ...given].join("|")));
});

Deno.test("a key is redacted as test runners shorten it", async () => {
  using gate = await gateOn({}, { env: { PAY_API_KEY: KEY } });
  const printed = {
    [`assert '${KEY.slice(0, 12)}...${KEY.slice(-13)}' == 'x'`]: "assert '[redacted]...[redacted]' == 'x'",
    [`FAILED t.py::a - assert '${KEY.slice(0, 7)}...`]: "FAILED t.py::a - assert '[redacted]...",
    [`'${KEY.slice(0, 5)}[30 chars]${KEY.slice(-9)}' != ''`]: "'[redacted][30 chars][redacted]' != ''",
    [`Received: "…${KEY.slice(-10)}"`]: 'Received: "…[redacted]"',
    [`E   + ${KEY.slice(20)}`]: "E   + [redacted]",
    [`?key=${KEY}&x`]: "?key=[redacted]&x",
  };
  assert.deepEqual(Object.keys(printed).map(gate.clean), Object.values(printed));
});

Deno.test("well-known keys are found by their shape, and then in short too", async () => {
  using gate = await gateOn({});
  const keys = [
    `ghp_${madeUp(36)}`,
    `sk_live_${madeUp(30, 1)}`,
    `sk-proj-${madeUp(40, 2)}`,
    `AKIA${madeUp(16, 3).toUpperCase()}`,
    `AIza${madeUp(35, 4)}`,
    `xoxb-1234-5678-${madeUp(24, 5)}`,
    `glpat-${madeUp(20, 6)}`,
  ];
  const short = `${keys[0].slice(0, 12)}...`;
  assert.deepEqual(gate.cleanAll([short, keys[0]]), ["[redacted]...", "[redacted]"]);
  assert.deepEqual(leftOf(gate, keys), []);
  assert.equal(gate.clean(`aws_secret_access_key = "${madeUp(40, 7)}"`), 'aws_secret_access_key = "[redacted]"');
  assert.equal(gate.clean(`postgres://app:${madeUp(16, 8)}@db/app`), "postgres://app:[redacted]@db/app");
  const armour = (word) => `-----${word} RSA ${"PRIVATE"} KEY-----`;
  const numbered = (lines) => [armour("BEGIN"), ...lines, armour("END")].map((line, n) => `${n}\t${line}`).join("\n");
  assert.equal(gate.clean(numbered([madeUp(64, 9), `${madeUp(22, 10)}==`])), numbered(["[redacted]", "[redacted]"]));
});

Deno.test("ordinary code stays as it is", async () => {
  const code = `token = get_token()
password = "secret"
api_key = os.environ["PAY_API_KEY"]
self.client.login(username="admin", password="s3cret_pass")
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mysite.settings")
URL = "postgres://postgres:postgres@localhost/shop_development"
def authenticate(password, ...token): return sorted(rows, key=by_column1)
digest = "d41d8cd98f00b204e9800998ecf8427e"  # loading...
sk-learn-compatible-estimator-checks, "Bearer " + token, "test-key", Base64URLEncoderFactory2
`;
  using gate = await gateOn({
    "app.py": code,
    ".env":
      "DJANGO_SETTINGS_MODULE=mysite.settings\nDB=shop_development\nDB_PASSWORD=password\nAPI_KEY=test-key\nSORT_KEY=by_column1\n",
  }, { env: { OPENAI_API_KEY: "password", CI_TOKEN: "a-long-session-token" } });
  const task = `${code}\nBroken since ${"3fa85f64".repeat(5)}, see /tmp/pytest-0/${madeUp(14)}/auth.py`;
  gate.learn([
    ...secretsInTask(task.replace(/digest.*/, "")),
    ...secretsInCommand("API_KEY=$API_KEY PYTHONPATH=src/library pytest"),
  ]);
  assert.equal(gate.clean(task), task);
});

Deno.test("a key that the code holds too is redacted there", async () => {
  using gate = await gateOn({ "app.py": `KEY = "${KEY}"\n`, ".env": `PAY=${KEY}\n` });
  assert.equal(gate.clean(`KEY = "${KEY}"`), 'KEY = "[redacted]"');
});

Deno.test("a model hears no secret in any part of a request, and its caller gets its own words back", async () => {
  using gate = await gateOn({}, { env: { PAY_API_KEY: KEY } });
  const heard = [];
  const model = gatedModel({
    countPrompt: (...given) => Promise.resolve(heard.push(given)),
    generate(request) {
      heard.push(request);
      const text = request.choices?.[1] ?? request.prefill + (request.recite ?? "!");
      return Promise.resolve({ text, tokens: [{ at: 0 }, { at: text.indexOf("end") }] });
    },
  }, gate);
  const messages = [
    { role: "assistant", content: KEY, toolCalls: [{ id: "1", name: "Bash", arguments: { command: KEY } }] },
    { role: "user", content: "", toolResults: [{ id: "1", name: "Bash", content: KEY }] },
  ];
  await model.countPrompt(messages, KEY);
  assert.equal((await model.generate({ messages, prefill: KEY })).text, `${KEY}!`);
  assert.equal((await model.generate({ messages, choices: ["a", KEY] })).text, KEY);
  const { text, tokens } = await model.generate({ messages, prefill: "a = ", recite: `${KEY}\nend` });
  assert.deepEqual(tokens.map(({ at }) => text.slice(at)), ["end"]);
  assert.ok(heard.length === 4 && !JSON.stringify(heard).includes(KEY));
});

Deno.test("a setting that the code uses as a name stays in a line of output, and its password does not", async () => {
  const files = { ".env": "APP=order_desk\nDB_PASSWORD=hunter2go\nNOTE=private_note\n", "order_desk/test_a.py": "" };
  using gate = await gateOn(files);
  assert.equal(
    gate.redact("FAILED order_desk/test_a.py::test_total - hunter2go private_note"),
    "FAILED order_desk/test_a.py::test_total - [redacted] [redacted]",
  );
});
