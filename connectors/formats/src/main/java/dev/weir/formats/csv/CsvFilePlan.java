package dev.weir.formats.csv;

import dev.weir.core.input.BackslashEscape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ReadOptions;
import dev.weir.formats.table.Surroundings;
import dev.weir.formats.text.Utf8Input;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Holds what has been learnt about one file. A clean file is split once and teaches nothing. One
 * that turns out to have escapes, or lines that are not rows, is split again with that knowledge.
 */
final class CsvFilePlan {
  private final DataFile file;
  private ReadOptions options;
  private Surroundings surroundings = new Surroundings();
  private boolean knowsEscapes;
  private boolean knowsSurroundings;

  CsvFilePlan(DataFile file, ReadOptions options) {
    this.file = file;
    this.options = options;
    knowsEscapes = options.escape() != null;
  }

  ReadOptions options() {
    return options;
  }

  Surroundings surroundings() {
    return surroundings;
  }

  /** Returns a sample to fill while the file is staged, unless there is nothing left to learn. */
  @Nullable CsvSurroundings sample(CsvFile opened) {
    return knowsSurroundings ? null : new CsvSurroundings(opened, options);
  }

  /** Returns whether the file turns out to have escapes. */
  boolean learnEscapes() {
    if (knowsEscapes) {
      return false;
    }
    knowsEscapes = true;
    BackslashEscape where = Backslashes.detect(file, options);
    options = where == BackslashEscape.NONE ? options : options.escaping(where);
    return where != BackslashEscape.NONE;
  }

  /** Returns whether the file must be split again, after what its staging has shown. */
  boolean learnFrom(CsvFileStager stager) {
    if (stager.hasSignOfEscapes() && learnEscapes()) {
      return true;
    }
    boolean isSuspicious = stager.mayHaveSurroundings();
    knowsSurroundings = true;
    if (isSuspicious) {
      try (Utf8Input input = new Utf8Input(file, options.encoding(), new AtomicLong())) {
        surroundings = CsvSurroundings.in(CsvFile.open(input, options), options);
      }
    }
    return isSuspicious && !surroundings.isEmpty();
  }
}
