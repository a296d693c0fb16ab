package dev.weir.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.ContractEdit;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.input.BackslashEscape;
import dev.weir.formats.csv.CsvDialect.Padding;
import dev.weir.formats.table.Surroundings;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Collects notes on how a batch's files differ from plain CSV, and says each thing once. */
final class CsvNotes {
  private final Set<String> decisions = new LinkedHashSet<>();
  private final Map<List<String>, ContractEdit> suggestions = new LinkedHashMap<>();
  private final NavigableSet<Long> headerLines = new TreeSet<>();
  private boolean mayLoseRecords;
  private long titleLines;
  private long footnotes;
  private long blankLines;
  private long skippedRows;

  void add(CsvFile file, Charset charset) {
    char separator = file.dialect().separator();
    if (separator != ',' && separator != CsvDialect.NO_SEPARATOR) {
      decisions.add("separator " + CsvDialect.describe(separator));
    }
    if (file.dialect().padding() != Padding.NONE) {
      decisions.add("spaces beside separators dropped");
    }
    if (file.dialect().escape() != BackslashEscape.NONE) {
      decisions.add("backslash escapes");
    }
    if (!charset.equals(UTF_8)) {
      decisions.add("encoding " + charset.name());
    }
    titleLines += file.titleLines();
    skippedRows += file.skippedRows();
    blankLines += file.blankLines();
  }

  void addBlankLines(long count) {
    blankLines += count;
  }

  void addFootnote() {
    footnotes++;
  }

  void addMalformed(Surroundings.Kind kind) {
    if (kind != Surroundings.Kind.HEADER_ROW) {
      ContractEdit edit =
          ContractEdit.ofFrom(kind == Surroundings.Kind.TOTAL ? "totals" : "notes", "data")
              .onlyIf("those lines are rows of this table");
      suggestions.put(edit.path(), edit);
    }
  }

  /**
   * Takes note of how many lines a file has from its header down to its last further header row.
   */
  void addHeaderLines(long count, boolean isDoubtful) {
    headerLines.add(count);
    mayLoseRecords |= isDoubtful || headerLines.size() > 1;
    if (headerLines.last() > 0) {
      ContractEdit edit = ContractEdit.ofFrom("skip_rows", headerLines.last());
      suggestions.put(
          edit.path(),
          mayLoseRecords
              ? edit.onlyIf("no file has a record in those lines")
              : edit.commented("every file must have these lines under its header"));
    }
  }

  void addDoubtOfEscapes(boolean inQuotes) {
    ContractEdit edit =
        ContractEdit.ofFrom(
                "escape",
                Names.of(inQuotes ? BackslashEscape.IN_QUOTES : BackslashEscape.EVERYWHERE))
            .onlyIf("the sender escapes with a backslash");
    suggestions.putIfAbsent(edit.path(), edit);
  }

  List<ContractEdit> suggestions() {
    return List.copyOf(suggestions.values());
  }

  List<String> list() {
    List<String> notes = new ArrayList<>(decisions);
    if (titleLines > 0) {
      notes.add(Plural.of(titleLines, "title line") + " skipped");
    }
    if (footnotes > 0) {
      notes.add(Plural.of(footnotes, "note") + " below the table skipped");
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
