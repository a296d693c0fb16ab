package dev.weir.pipeline.readmit;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.RecordPlace;
import dev.weir.core.sql.Position;
import dev.weir.core.text.SpreadsheetText;
import dev.weir.pipeline.readmit.sheet.SavedSheet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Says what each column of a corrected file holds, in any order of columns.
 *
 * @param own by name, the index of each of Weir's own columns
 * @param columns by name, the index of each of the table's columns
 * @param ignored the names of the other columns
 */
record SheetHeader(Map<String, Integer> own, Map<String, Integer> columns, List<String> ignored) {
  private static final List<String> OWN =
      List.of(
          QuarantineSheet.DELIVERY,
          QuarantineSheet.LINE,
          QuarantineSheet.FILE,
          QuarantineSheet.PARTITION,
          QuarantineSheet.OFFSET,
          QuarantineSheet.RECORD,
          QuarantineSheet.ERRORS,
          QuarantineSheet.RAW);

  static SheetHeader of(List<String> header, Contract contract, List<String> table, String file) {
    List<String> names = Lists.map(header, SpreadsheetText::unescape);
    // The records that did not parse are shown without the table's columns, and so with no prefix.
    boolean isUnparsed =
        OWN.containsAll(names)
            && names.containsAll(List.of(QuarantineSheet.RAW, QuarantineSheet.ERRORS));
    Map<String, Integer> own = new HashMap<>();
    Map<String, Integer> columns = new LinkedHashMap<>();
    List<String> ignored = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      String bare = name.toLowerCase(Locale.ROOT).replaceFirst("^" + Position.RESERVED_PREFIX, "");
      Optional<String> column =
          Lists.find(table, name::equalsIgnoreCase)
              .or(
                  () ->
                      Lists.find(contract.columns(), spec -> spec.aliases().contains(name))
                          .map(ColumnSpec::name))
              .filter(unused -> !isUnparsed);
      Integer twin =
          column.isPresent()
              ? columns.put(column.get(), i)
              : OWN.contains(bare) ? own.put(bare, i) : null;
      if (twin != null) {
        throw WeirException.invalid(
            "%s has the column '%s' twice. Remove one, or rename it.", file, name);
      }
      if (column.isEmpty() && !OWN.contains(bare) && !name.isEmpty()) {
        ignored.add(name);
      }
    }
    List<String> place =
        contract.origin().deliversMessages()
            ? List.of(QuarantineSheet.DELIVERY, QuarantineSheet.PARTITION, QuarantineSheet.OFFSET)
            : List.of(QuarantineSheet.DELIVERY, QuarantineSheet.LINE);
    if (!own.keySet().containsAll(place)) {
      throw WeirException.invalid(
          "%s needs the columns %s, which say where each record of %s came from. Start from: weir"
              + " rows %s --format csv",
          file, Names.list(place), contract.table(), contract.table());
    }
    return new SheetHeader(own, columns, ignored);
  }

  /** Returns the text in one of Weir's own columns, unless the file lacks that or it is empty. */
  Optional<String> cell(SavedSheet.Line row, String name) {
    return Optional.ofNullable(own.get(name))
        .filter(index -> index < row.cells().size())
        .map(row.cells()::get)
        .filter(text -> !text.isBlank());
  }

  /** Reads a whole number, which a spreadsheet may have given a fraction or groups of digits. */
  Optional<Long> number(SavedSheet.Line row, String name) {
    return cell(row, name)
        .map(
            text ->
                text.strip()
                    .replaceFirst("^'", "")
                    .replaceFirst("[.,]0{1,2}$", "")
                    .replaceAll("[.,](?=[0-9]{3})", ""))
        .filter(digits -> digits.matches("[0-9]{1,18}"))
        .map(Long::valueOf);
  }

  /** Returns the place that a row names, unless one of its numbers is none. */
  Optional<RecordPlace> place(SavedSheet.Line row, boolean isOfMessages) {
    Long delivery = number(row, QuarantineSheet.DELIVERY).orElse(null);
    Long line = number(row, QuarantineSheet.LINE).orElse(null);
    Long partition = number(row, QuarantineSheet.PARTITION).orElse(null);
    Long offset = number(row, QuarantineSheet.OFFSET).orElse(null);
    if (delivery == null || (isOfMessages ? partition == null || offset == null : line == null)) {
      return Optional.empty();
    }
    String file = cell(row, QuarantineSheet.FILE).map(SpreadsheetText::unescape).orElse(null);
    return Optional.of(
        isOfMessages
            ? new RecordPlace(delivery, null, null, partition, offset)
            : new RecordPlace(delivery, file, line, null, null));
  }
}
