// Where systems keep keys, temporary files and devices.
import { userInfo } from "node:os";
import { isAbsolute, join } from "node:path";
import { entriesIn, textOf } from "./paths.ts";
import type { Environment } from "./types.ts";

export interface Homes {
  readonly home: string;
  /** Java and ssh go by the account's home, whatever HOME says. */
  readonly account: string;
  readonly cache: string;
  readonly config: string;
  readonly data: string;
}

const list = (text: string): string[] => text.trim().split(/\s+/);

const KEYS_IN_HOME = [
  ...list(`
    .ssh .gnupg .aws .azure .kube .docker/config.json .oci .boto .s3cfg .mc .netrc .authinfo .git-credentials .pgpass
    .my.cnf .mylogin.cnf .pypirc .vault-token .password-store .pki .terraformrc .terraform.d/credentials.tfrc.json
    .pulumi/credentials.json .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings-security.xml
    .composer/auth.json .huggingface/token .kaggle .ollama/id_ed25519 .claude .claude.json .codex .gemini .envrc
    .bash_history .zsh_history .python_history .psql_history .mysql_history .mozilla .thunderbird
    Library/Keychains Library/Cookies Library/Safari`),
  ...["Google/Chrome", "Firefox"].map((browser) => `Library/Application Support/${browser}`),
];
const KEYS_IN_CONFIG = list(`
  gh hub glab-cli gcloud doctl heroku netlify op 1Password Bitwarden rclone sops age github-copilot git/credentials
  containers/auth.json composer/auth.json pypoetry/auth.toml helm/registry google-chrome chromium BraveSoftware`);
const KEYS_IN_DATA = list("keyrings kwalletd python_keyring uv/credentials fish/fish_history");
const KEYS_IN_CACHE = list("huggingface/token huggingface/stored_tokens");
const KEYS_OF_SYSTEM = list(`
  /etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private /etc/krb5.keytab /run/secrets
  /etc/ssh/ssh_host_rsa_key /etc/ssh/ssh_host_ecdsa_key /etc/ssh/ssh_host_ed25519_key`);
const KEY_VARIABLES = list(`
  GNUPGHOME KUBECONFIG NETRC PGPASSFILE AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR
  GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_CONFIG GH_CONFIG_DIR PASSWORD_STORE_DIR HF_TOKEN_PATH`);

/** Tools need these for their mirrors, so one is hidden only if it holds a key. */
const SETTINGS_IN_HOME = list(`
  .npmrc .yarnrc .yarnrc.yml .m2/settings.xml .gradle/gradle.properties .pip/pip.conf .bundle/config .condarc`);
const SETTINGS_IN_CONFIG = list("pip/pip.conf uv/uv.toml pnpm/rc");
const KEY_IN_SETTINGS =
  /^(?!\s*[#;]).*((token|password|secret|_auth|api_?key)"?\s*[=:> ]\s*[^\s$<]|:\/\/[^\s/:]+:[^\s/]+@)/im;

const SYSTEM = list(`
  /usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /nix /gnu /snap /run/current-system /home/linuxbrew
  /var/lib/gems /var/lib/ghc /var/cache/fontconfig
  /System/Library /System/Cryptexes /System/Volumes/Preboot /Library /Applications /private/var/db /private/var/select`);
const PLAIN_DEVICES = list("null zero full random urandom tty ptmx dtracehelper");
const WORKING_DEVICES = /^(nvidia.*|dri|kfd|dxg|accel|kvm|fuse|pts|ttys\d+)$/;

export const SHARED_MEMORY: string = "/dev/shm";

export function homesOf(env: Environment): Homes {
  const given = (name: string): string | undefined => isAbsolute(env[name] ?? "") ? env[name] : undefined;
  const account = accountHome();
  const home = given("HOME") ?? account ?? "/nonexistent";
  return {
    home,
    account: account ?? home,
    cache: given("XDG_CACHE_HOME") ?? join(home, ".cache"),
    config: given("XDG_CONFIG_HOME") ?? join(home, ".config"),
    data: given("XDG_DATA_HOME") ?? join(home, ".local/share"),
  };
}

function accountHome(): string | undefined {
  try {
    return userInfo().homedir || undefined;
  } catch {
    // A container may run as a user that has no account.
    return undefined;
  }
}

function bothHomes(env: Environment): Homes[] {
  const given = homesOf(env);
  return given.home === given.account ? [given] : [given, homesOf({})];
}

function under(folder: string, names: readonly string[]): string[] {
  return names.map((name) => join(folder, name));
}

/** The tools' settings that are among the homes of keys. */
export function settingsWithKeys(env: Environment): string[] {
  return bothHomes(env)
    .flatMap(({ home, config }) => [...under(home, SETTINGS_IN_HOME), ...under(config, SETTINGS_IN_CONFIG)])
    .filter((file) => KEY_IN_SETTINGS.test(textOf(file)));
}

export function keyHomes(env: Environment): string[] {
  const ofHomes = bothHomes(env).flatMap((homes) => [
    ...under(homes.home, KEYS_IN_HOME),
    // A folder of that name is a Python environment.
    ...under(homes.home, [".env"]).filter(textOf),
    ...under(homes.config, KEYS_IN_CONFIG),
    ...under(homes.data, KEYS_IN_DATA),
    ...under(homes.cache, KEYS_IN_CACHE),
  ]);
  const named = [
    ...KEY_VARIABLES.flatMap((name) => env[name]?.split(":") ?? []),
    ...env.CARGO_HOME ? under(env.CARGO_HOME, ["credentials", "credentials.toml"]) : [],
    ...env.DOCKER_CONFIG ? [join(env.DOCKER_CONFIG, "config.json")] : [],
    ...env.HF_HOME ? under(env.HF_HOME, ["token", "stored_tokens"]) : [],
  ];
  const files = named.filter((path) => isAbsolute(path) && !path.startsWith("/dev/"));
  return [...ofHomes, ...settingsWithKeys(env), ...KEYS_OF_SYSTEM, ...files];
}

export function systemFolders(): string[] {
  // The last is often a link out of /etc.
  return [...SYSTEM, "/etc/resolv.conf"];
}

/** The one that tools use comes first. */
export function temporaryFolders(env: Environment): string[] {
  const named = [env.TMPDIR || "/tmp", env.TMP, env.TEMP].filter((path) => path && isAbsolute(path));
  return [...named, "/tmp", "/var/tmp", SHARED_MEMORY];
}

/** No disk is among them, which root could write. */
export function devices(isStrict: boolean): string[] {
  const working = isStrict
    ? []
    : entriesIn("/dev").map(({ name }) => name).filter((name) => WORKING_DEVICES.test(name));
  return [...PLAIN_DEVICES, ...working].map((name) => `/dev/${name}`);
}
