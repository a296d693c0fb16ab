package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.PlainValues;
import dev.weir.core.input.Records;
import dev.weir.core.origin.Origin;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Reads a text file as pandas would, for a Great Expectations suite. Such a suite was written
 * against pandas, and has no contract to say how a file is read.
 *
 * @param gappy the columns in which texts such as NA stand for a missing number or date
 * @param padded those in which 07 is a number, because the suite lists numbers for them
 * @param names by unnamed column, what the suite calls it
 */
record PandasReading(List<String> gappy, List<String> padded, Map<String, String> names) {
  private static final List<String> MISSING =
      List.of(
          "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NULL", "null", "None", "NaN", "nan", "-NaN",
          "-nan");
  private static final String NUMBER_OR_DATE = " *(?:[+-]?[.]?[0-9][0-9.,:/ TZeE+-]*)?";
  private static final int FIRST_ROWS = 2_000;

  /** Changes nothing for a contract, or for a file that has types. */
  static PandasReading of(Engine engine, Contract contract, Records records) {
    boolean isSuite =
        contract.origin().equals(Origin.none())
            && contract.columns().isEmpty()
            && contract.missing().isEmpty()
            && !contract.checks().isEmpty()
            && contract.checks().stream().allMatch(check -> check.expectation() != null);
    if (!isSuite || !records.untyped()) {
      return new PandasReading(List.of(), List.of(), Map.of());
    }
    List<String> wordless = wordless(engine, records);
    return new PandasReading(
        where(engine, records.rows(), wordless, PandasReading::isMissing),
        Lists.filter(
            wordless, name -> contract.checks().stream().anyMatch(one -> listsNumbers(one, name))),
        names(contract.checks(), records.schema().names()));
  }

  private static boolean listsNumbers(Check check, String column) {
    return check.expectation() != null
        && check.columns().equals(List.of(column))
        && check
            .expectation()
            .config()
            .get("kwargs")
            .flatMap(kwargs -> kwargs.get("value_set"))
            .filter(set -> set.kind() == Node.Kind.LIST && !set.items().isEmpty())
            .filter(set -> set.items().stream().allMatch(one -> one.kind() == Node.Kind.NUMBER))
            .isPresent();
  }

  private static Map<String, String> names(List<Check> checks, List<String> columns) {
    Map<String, String> names = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = "Unnamed: " + i;
      if (columns.get(i).equals(Names.byPlace(i))
          && !columns.contains(name)
          && checks.stream().anyMatch(check -> mentions(check, name))) {
        names.put(columns.get(i), name);
      }
    }
    return names;
  }

  private static boolean mentions(Check check, String name) {
    return check.expectation() != null
        && String.valueOf(check.expectation().config().plain()).contains(name);
  }

  /**
   * Returns the columns that hold only numbers or dates. Among words, NA may be a value, as it is
   * among countries.
   */
  private static List<String> wordless(Engine engine, Records records) {
    List<String> texts =
        Lists.filter(records.schema().names(), name -> isUntypedText(records, name));
    List<String> withWords =
        where(engine, Select.from(records.rows()).first(FIRST_ROWS), texts, PandasReading::isWord);
    // One word anywhere decides, so the first rows can rule a column out but never in.
    List<String> rest = Lists.filter(texts, name -> !withWords.contains(name));
    List<String> withLateWords =
        records.count() <= FIRST_ROWS
            ? List.of()
            : where(engine, records.rows(), rest, PandasReading::isWord);
    return Lists.filter(rest, name -> !withLateWords.contains(name));
  }

  private static Expr isWord(Expr text) {
    return Sql.and(Sql.not(isMissing(text)), Sql.not(text.fullMatch(NUMBER_OR_DATE)));
  }

  private static boolean isUntypedText(Records records, String column) {
    ColumnShape shape = records.shape(column);
    PlainValues plain = shape.plain();
    return shape.kinds().isEmpty() && (plain == null || !plain.complete());
  }

  private static Expr isMissing(Expr text) {
    return Sql.in(text, Lists.map(MISSING, Sql::literal));
  }

  private static List<String> where(
      Engine engine, Relation rows, List<String> columns, UnaryOperator<Expr> test) {
    if (columns.isEmpty()) {
      return List.of();
    }
    List<Select.Item> counts =
        Lists.map(columns, name -> Sql.countIf(test.apply(Sql.column(name))).as(name));
    Row found = engine.rows(rows.select(counts)).get(0);
    return Lists.filter(columns, name -> found.count(name) > 0);
  }

  Expr unpadded(String column, Expr text) {
    if (!padded.contains(column)) {
      return text;
    }
    Expr stripped = text.without("^0+");
    return Sql.ifElse(
        text.fullMatch("0+"),
        Sql.literal("0"),
        Sql.ifElse(text.fullMatch("0[0-9]+"), stripped, text));
  }

  String name(String column) {
    return names.getOrDefault(column, column);
  }

  /** Returns the texts that mean null in a column, given those of the contract. */
  List<String> missingIn(String column, List<String> declared) {
    return gappy.contains(column) ? MISSING : declared;
  }

  List<String> notes() {
    return gappy.isEmpty()
        ? List.of()
        : List.of("NA, NULL and the like as missing values in " + Names.list(gappy));
  }
}
