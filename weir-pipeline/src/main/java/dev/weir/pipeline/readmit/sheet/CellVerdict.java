package dev.weir.pipeline.readmit.sheet;

import dev.weir.core.gate.RecordEdits;
import org.jspecify.annotations.Nullable;

/** What a saved cell means. */
public sealed interface CellVerdict {
  /** The cell keeps its value, although a spreadsheet may have {@code damaged} its text. */
  record Kept(boolean damaged) implements CellVerdict {}

  /** The cell has a new value, which is null if it was emptied. */
  record Edited(@Nullable String text, RecordEdits.Reading reading) implements CellVerdict {}

  /** Nothing tells what the cell means. The phrase gives the cause and quotes no data. */
  record Unclear(String phrase) implements CellVerdict {}
}
