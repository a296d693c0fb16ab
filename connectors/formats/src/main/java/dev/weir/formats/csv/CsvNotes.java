package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Plural;
import dev.weir.formats.csv.CsvDialect.Padding;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects notes on how a batch's files differ from plain CSV, and says each thing once. */
final class CsvNotes {
  private final Set<String> decisions = new LinkedHashSet<>();
  private long titleLines;
  private long blankLines;
  private long skippedRows;

  void add(CsvFile file, Charset charset, long blankLinesBelowHeader) {
    char separator = file.dialect().separator();
    if (separator != ',' && separator != CsvDialect.NO_SEPARATOR) {
      decisions.add("separator " + CsvDialect.describe(separator));
    }
    if (file.dialect().padding() != Padding.NONE) {
      decisions.add("spaces beside separators dropped");
    }
    if (!charset.equals(UTF_8)) {
      decisions.add("encoding " + charset.name());
    }
    titleLines += file.titleLines();
    skippedRows += file.skippedRows();
    blankLines += file.blankLines() + blankLinesBelowHeader;
  }

  List<String> list() {
    List<String> notes = new ArrayList<>(decisions);
    if (titleLines > 0) {
      notes.add(Plural.of(titleLines, "title line") + " skipped");
    }
    if (skippedRows > 0) {
      notes.add(Plural.of(skippedRows, "line") + " skipped by skip_rows");
    }
    if (blankLines > 0) {
      notes.add(Plural.of(blankLines, "blank line") + " skipped");
    }
    return List.copyOf(notes);
  }
}
