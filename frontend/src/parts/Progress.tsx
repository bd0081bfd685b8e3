import type { Analysis } from "../api";

interface Props {
  status: Analysis["blrt_status"];
  progress: Analysis["blrt_progress"];
}

export function Progress({ status, progress }: Props) {
  const waiting = status === "queued" ? "Waiting for its turn…" : "Starting…";
  return (
    <label class="progress">
      <small>{progress?.message || waiting}</small>
      <progress value={progress?.fraction ?? 0} />
    </label>
  );
}
