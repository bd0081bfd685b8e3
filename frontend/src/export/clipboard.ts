import { useEffect, useState } from "preact/hooks";

const SHOWN_MS = 4000;

/** By media type. */
type Clip = Record<string, string>;

/** `navigator.clipboard` does not exist on plain http, which a lab's server may use. */
function write(clip: Clip) {
  function fill(event: ClipboardEvent) {
    event.preventDefault();
    Object.entries(clip).forEach(([type, text]) => event.clipboardData?.setData(type, text));
  }
  // Safari copies only while something is selected.
  getSelection()?.selectAllChildren(document.querySelector("h1") ?? document.body);
  document.addEventListener("copy", fill);
  const done = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  getSelection()?.removeAllRanges();
  return done;
}

/** Call `copy` during a click. `outcome` then says for a moment how it went. */
export function useCopy() {
  const [last, setLast] = useState<{ done: boolean }>();
  useEffect(() => {
    if (!last?.done) return;
    const timer = setTimeout(() => setLast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [last]);
  return {
    copy: (clip: Clip) => setLast({ done: write(clip) }),
    outcome: last && (last.done ? "Copied" : "The browser does not allow copying."),
  };
}
