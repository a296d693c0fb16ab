package dev.weir.formats.xlsx;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ContractEdit;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.IdNames;
import dev.weir.formats.table.Amounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells the cells of one column as the contract wants them, and notes what kinds they were. */
final class SheetColumn {

  final String name;
  private final SerialDates dates = new SerialDates();
  ColumnShape shape = ColumnShape.empty(false);

  /** Whether the header gives it a name. */
  final boolean isNamed;

  private final CellFormatter formatter;
  private final @Nullable ExpectedColumn expected;
  private final @Nullable Type type;
  private final List<String> missing;
  private final List<String> tableMissing;
  private final boolean isIgnored;
  private final boolean takesSerialDates;
  private boolean padsNumbers;

  SheetColumn(
      String name,
      boolean isNamed,
      @Nullable ExpectedColumn expected,
      ExpectedColumns all,
      CellFormatter formatter) {
    this.name = name;
    this.isNamed = isNamed;
    this.formatter = formatter;
    this.expected = expected;
    this.type = expected == null ? null : expected.type();
    this.missing = expected == null ? all.missing() : expected.missing();
    this.tableMissing = all.missing();
    this.isIgnored = expected == null && all.ignoresOthers();
    this.takesSerialDates =
        expected != null && type != null && type.isTime() && !expected.hasParse();
  }

  /**
   * Takes note that all cells are spelled, and tells whether some would now be spelled otherwise.
   */
  boolean finish() {
    padsNumbers = type != null && type.isNumber() && shape.confusesNumbersWithText();
    boolean datesChange = dates.finish();
    return padsNumbers || datesChange;
  }

  boolean isIgnored() {
    return isIgnored;
  }

  /** Whether the cell has no value, and the contract does not say what to do without one. */
  boolean isBroken(Cell cell) {
    return cell.lacksValue() && !isIgnored && !missing.contains(cell.text());
  }

  /** Returns the edit that makes a text stand for null. */
  ContractEdit listingAsMissing(String text) {
    return ContractEdit.of(List.of("missing"), Sql.concat(tableMissing, List.of(text)))
        .onlyIf("that error stands for no value");
  }

  String spell(Cell cell) {
    if (!missing.isEmpty() && !cell.stored().isEmpty() && missing.contains(cell.number())) {
      return cell.number();
    }
    switch (cell.kind()) {
      case NUMBER, CODE -> {
        return spellNumber(cell);
      }
      case TIME -> {
        boolean mayBeYear = !cell.stored().isEmpty() && (type == null || type.isTime());
        if (mayBeYear && !dates.isFormattedDate(Double.parseDouble(cell.stored()))) {
          return cell.number();
        }
        shape.addTime();
      }
      case BOOLEAN -> shape.addBoolean();
      default -> shape.addText(cell.text());
    }
    return cell.text();
  }

  private String spellNumber(Cell cell) {
    if (takesSerialDates && cell.kind() == Cell.Kind.NUMBER) {
      double serial = Double.parseDouble(cell.stored());
      if (dates.isBareDate(serial)) {
        shape.addTime();
        return requireNonNull(formatter.time(serial, CellFormatter.Style.NUMBER));
      }
    }
    if (cell.kind() == Cell.Kind.CODE && (type == null || type.isText() || type.isTime())) {
      // A column of codes is text, even while none of them starts with a zero.
      shape.add(ColumnShape.Kind.STRING);
      return cell.text();
    }
    String number = cell.number();
    if (padsNumbers && ColumnShape.isLikeThousands(number)) {
      number += "0";
    }
    shape.addNumber(number);
    return number;
  }

  /** Whether copies of the cell could multiply a sum. An id or a year only labels its rows. */
  boolean mayBeAmount(Cell cell, boolean isFirstColumn) {
    boolean isNumber =
        type == null
            ? cell.kind() == Cell.Kind.NUMBER
                || (cell.kind() == Cell.Kind.TEXT && isAmount(cell.text()))
            : type.isNumber() && cell.kind() != Cell.Kind.CODE && cell.kind() != Cell.Kind.ERROR;
    boolean isLabel =
        (type == null || type.isInteger())
            && cell.text().matches("[0-9]+")
            && (isFirstColumn
                || IdNames.matches(name)
                || (expected != null && IdNames.matches(expected.name())));
    return isNumber && !isLabel && !isIgnored && !missing.contains(cell.text());
  }

  /** A leading zero makes a code. */
  private static boolean isAmount(String text) {
    return Amounts.isAmount(text) && !text.matches("[^0-9.,]*0[0-9].*");
  }
}
