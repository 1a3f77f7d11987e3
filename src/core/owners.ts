// Under sudo or in a container, root works in another user's checkout, and must leave it theirs.
import { dirname } from "node:path";

export interface Owner {
  readonly uid: number;
  readonly gid: number;
}

/** Undefined on Windows. */
export function ownerOf(info: Deno.FileInfo | undefined): Owner | undefined {
  return typeof info?.uid === "number" && typeof info.gid === "number" ? { uid: info.uid, gid: info.gid } : undefined;
}

/** False if we may not give the file away, or the file system knows no owners. */
export async function giveTo(path: string, { uid, gid }: Owner): Promise<boolean> {
  const info = await Deno.lstat(path);
  if (info.uid === uid && info.gid === gid) return true;
  // `chown` follows links.
  if (info.isSymlink) return false;
  return await Deno.chown(path, info.uid === uid ? null : uid, gid).then(() => true, () => false);
}

/** Gives what root has just made to the owner of its folder. */
export async function giveToFolderOwner(path: string): Promise<void> {
  if (Deno.uid() !== 0) return;
  const owner = ownerOf(await Deno.stat(dirname(path)));
  if (owner && owner.uid !== 0) await giveTo(path, owner);
}
