// A layout as a profile for macOS's sandbox-exec. It has not been run on a Mac.
import { foldersBetween } from "./paths.ts";
import type { Layout, Mechanism, Rule } from "./types.ts";

/** What a program needs to look up its user, log, and find its temporary folder. None of them starts a program. */
const SERVICES = [
  "system.opendirectoryd.libinfo",
  "system.opendirectoryd.membership",
  "system.logger",
  "system.notification_center",
  "bsd.dirhelper",
  "logd",
  "cfprefsd.daemon",
  "cfprefsd.agent",
  "FSEvents",
  "PowerManagement.control",
];
const NETWORK_SERVICES = [
  "SystemConfiguration.configd",
  "SystemConfiguration.DNSConfiguration",
  "networkd",
  "trustd",
  "trustd.agent",
  "ocspd",
];

export const SEATBELT: Mechanism = {
  name: "seatbelt",
  hasMounts: false,
  hasOverlays: false,
  lacks: () => [],
  launcher: (layout) => ({
    words: ["/usr/bin/sandbox-exec", "-p", seatbeltProfile(layout)],
    [Symbol.dispose](): void {},
  }),
};

/** Of two rules for one operation the later wins, which is a layout's order too. */
export function seatbeltProfile({ rules, isStrict, hasNetwork }: Layout): string {
  const services = [...SERVICES, ...hasNetwork ? NETWORK_SERVICES : []];
  const writable = rules.filter(({ access }) => access === "write");
  // Renaming a folder above a rule would take its files out from under it.
  const anchors = rules.filter(({ access }) => access !== "write").flatMap(({ path }) => foldersBetween("/", path));
  const sockets = isStrict ? writable.map(filterOf) : ['(subpath "/")'];
  return [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)",
    isStrict ? "(allow signal process-info* (target same-sandbox))" : "(allow signal process-info* iokit-open)",
    `(allow mach-lookup ${services.map((name) => `(global-name "com.apple.${name}")`).join(" ")})`,
    ...rules.flatMap(fileRules),
    ...[...new Set(anchors)].map((path) => `(deny file-write-unlink (literal ${quoted(path)}))`),
    "(allow file-read-metadata)",
    '(allow file-read-data (literal "/"))',
    '(allow file-read* file-write-data (subpath "/dev/fd"))',
    '(allow file-ioctl (subpath "/dev"))',
    "(allow system-socket)",
    ...sockets.map((filter) => `(allow network-bind network-inbound network-outbound ${filter})`),
    ...hasNetwork
      ? [
        '(allow network-bind network-inbound (local ip "*:*"))',
        '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
      ]
      : [],
  ].join("\n");
}

function fileRules(rule: Rule): string[] {
  const verb = (isAllowed: boolean): string => isAllowed ? "allow" : "deny";
  return [
    `(${verb(rule.access !== "hidden")} file-read* file-map-executable ${filterOf(rule)})`,
    `(${verb(rule.access === "write")} file-write* ${filterOf(rule)})`,
  ];
}

function filterOf({ path, isFolder }: Rule): string {
  return `(${isFolder ? "subpath" : "literal"} ${quoted(path)})`;
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&")}"`;
}
