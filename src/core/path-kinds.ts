// What a repository-relative path says about its file.

const SECRET_NAMES: readonly RegExp[] = [
  /^(\.env|\.envrc|\.env[._-](?!(example|sample|template|dist)$)[^]*|[^]+\.env)$/i,
  /\.(pem|key|p12|pfx|p8|jks|keystore|ppk|kdbx|tfvars|tfstate|tfstate\.backup|tfvars\.json)$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)(_[\w-]+)?$/,
  /^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|vault-token)$/,
  /^\.?(credentials?|secrets?)([._-][\w-]+)?\.(json|ya?ml|toml|ini|cfg|conf|xml|properties|csv)$/i,
  /^(\.?credentials|\.?secrets|kubeconfig|(client_secret|service[-_]?account)[^]*\.json)$/i,
];
const SECRET_PLACE = /(^|\/)\.((ssh|aws|gnupg|kube)\/|docker\/config\.json$)/;
/** Every path of a checkout is asked about, and one pattern that ignores case rules out nearly all names. */
const MAY_BE_SECRET_NAME = new RegExp(SECRET_NAMES.map(({ source }) => source).join("|"), "i");

/** Dotenv files, keys and credentials: never indexed, shown or sent. */
export function isSecretPath(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return SECRET_PLACE.test(path) || MAY_BE_SECRET_NAME.test(name) && SECRET_NAMES.some((kind) => kind.test(name));
}

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__mocks__|testdata|e2e|unittests?|[\w.]+[-_.]tests?)\//i;
const TEST_NAME = /(^|\/)(test[_-][^/]+|tests?\.\w+|conftest\.py|[^/]+[._-](tests?|spec|unittest)\.\w+)$/i;
const TEST_CLASS = /(^|\/)(Test[A-Z]\w*|\w*[a-z0-9](Tests?|TestCase|IT))\.(java|kt|scala|swift|cs|php|cpp|cc)$|\.bats$/;
/** Gradle's `src/commonTest`, sbt's `src/it` and Xcode's `ShopUITests`. */
const TEST_TARGET = /(^|\/)(src\/([a-z]\w*Test|it)\/.*\.(kt|scala)|\w+Tests\/.*\.swift)$/;

/** As `django.test` is: a Python package keeps its own tests in `tests`, and offers tools for testing in `test`. */
const SHIPPED_TEST_TOOLS = /^((src|lib)\/)?(?!(src|lib)\/)[a-z_]\w*\/test\/(?=.*\.pyi?$)/;

export function isTestPath(path: string): boolean {
  return isTestName(path) || TEST_TARGET.test(path) ||
    TEST_FOLDER.test(path.replace(SHIPPED_TEST_TOOLS, (folder) => folder.slice(0, -5)));
}

/** Whether the file's own name marks it as a test, wherever it lies. */
export function isTestName(path: string): boolean {
  return TEST_NAME.test(path) || TEST_CLASS.test(path);
}
