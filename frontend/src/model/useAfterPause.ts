import { useCallback, useEffect, useRef } from "preact/hooks";

const TYPING_PAUSE_MS = 400;

/** Saves the last value once typing pauses, or at once if the user leaves before then. */
export function useAfterPause<Value>(save: (value: Value) => void) {
  const waiting = useRef<{ value: Value; timer: number } | null>(null);

  const flush = useCallback(() => {
    if (!waiting.current) return;
    clearTimeout(waiting.current.timer);
    save(waiting.current.value);
    waiting.current = null;
  }, [save]);

  useEffect(() => {
    const leaving = ["focusout", "beforeunload", "pagehide"];
    leaving.forEach((name) => addEventListener(name, flush));
    return () => {
      leaving.forEach((name) => removeEventListener(name, flush));
      flush();
    };
  }, [flush]);

  return (value: Value) => {
    clearTimeout(waiting.current?.timer);
    waiting.current = { value, timer: setTimeout(flush, TYPING_PAUSE_MS) };
  };
}
