import type { Kernel } from "../shared/kernel";
import type { State } from "./state";

/** As base64, a piece stays well under the 10 MiB at which the server closes the socket. */
const PIECE = 3 * 2 ** 20;

/** Send the files a piece at a time. `sent` hears what share of them has arrived. */
export async function upload(
  kernel: Kernel<State>,
  files: [role: string, file: File][],
  sent: (share: number) => void,
): Promise<void> {
  const described = files.map(([role, { name, size }]) => [role, { name, size }]);
  const total = files.reduce((sum, [, { size }]) => sum + size, 0);
  let done = 0;
  await kernel.ask("_begin_upload", Object.fromEntries(described));
  for (const [role, file] of files) {
    for (let offset = 0; offset < file.size; offset += PIECE) {
      const piece = file.slice(offset, offset + PIECE);
      await kernel.ask("_upload", role, offset, await base64(piece, file.name));
      done += piece.size;
      sent(done / total);
    }
  }
}

function base64(piece: Blob, name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(new Error(`${name} has changed or gone. Choose it again.`));
    reader.readAsDataURL(piece);
  });
}
