// The reader's notes name the option that settles a matter. Here, a control takes its place.

/** A note without its last sentence, if that names such an option. */
export const withoutRemedy = (note: string) =>
  note
    .replace("unless 'only' leaves", "unless a filter leaves")
    .replace(/(?<=\.) [A-Z][^.]*under '(recode|decimal|keep)'.*$/, "");

export const isAboutIdentifier = (note: string) => note.endsWith("under 'keep'.");

/** The columns that mark rows as unfinished, or as previews or spam. */
export const likelyFilters = (notes: string[]) =>
  notes.flatMap((note) => /^Column '(.*)' marks .* unless 'only'/.exec(note)?.[1] ?? []);
