const LONGEST_NAME = 60;
const KEPT_MS = 60_000;

/** Only letters, digits and hyphens, whatever the user's labels hold. */
export function fileName(title: string, extension: string) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["latentia"];
  return `${[...words.join("-")].slice(0, LONGEST_NAME).join("")}.${extension}`;
}

export function save(content: Blob, name: string) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
