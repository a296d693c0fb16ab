package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.Records;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** Pairs a delivery's columns with a table's by name or alias, whatever their order. */
final class ColumnMatch {
  private static final String CHECK = "columns";
  private static final int MOST_LAYOUTS = 5;

  private final Contract contract;
  private final ReadContext context;
  private final FileLayouts layouts;
  private final Schema delivered;
  private final Map<String, List<Field>> pairs = new LinkedHashMap<>();

  /** By what they lack, the files that cannot be loaded. */
  private final Map<List<AbsentColumns.Missing>, List<Integer>> lacking = new LinkedHashMap<>();

  private final List<String> missing;
  private final Set<String> nulls = new LinkedHashSet<>();
  private final List<String> extra;
  private final HeaderDoubt header;

  /**
   * Matches the expected columns; with none expected, the table takes the delivery's.
   *
   * @param inPath by a file's index, the columns that its path gives
   */
  ColumnMatch(
      Contract contract,
      ReadContext context,
      ExpectedColumns expected,
      Records records,
      IntFunction<Set<String>> inPath) {
    this.contract = contract;
    this.context = context;
    this.delivered = records.schema();
    this.layouts = new FileLayouts(records, context.fileCount());
    List<String> names = expected.names();
    Map<String, List<Field>> claimed = layouts.match(expected);
    Map<Field, String> owners = new HashMap<>();
    claimed.forEach((name, fields) -> fields.forEach(field -> owners.put(field, name)));
    List<Field> unknown = Lists.filter(delivered.fields(), field -> !owners.containsKey(field));
    judgeLayouts(names, claimed, unknown, inPath);
    this.missing =
        lacking.keySet().stream()
            .flatMap(List::stream)
            .map(AbsentColumns.Missing::column)
            .distinct()
            .toList();
    this.header =
        new HeaderDoubt(contract, records, names, claimed.size(), missing, !nulls.isEmpty());
    boolean keepsExtra =
        (names.isEmpty() && contract.columns().isEmpty())
            || contract.extraColumns() == Contract.ExtraColumns.KEEP;
    boolean hidesNames =
        header.looksLikeData() || (header.mayBeData() && (names.isEmpty() || !missing.isEmpty()));
    List<String> others = new ArrayList<>();
    // A table that keeps undeclared columns has them in the delivery's order.
    for (Field field : keepsExtra ? delivered.fields() : unknown) {
      String owner = owners.get(field);
      if (owner != null) {
        pairs.put(owner, requireNonNull(claimed.get(owner)));
      } else if (keepsExtra && derived(field.name()).isEmpty()) {
        pairs.put(hidesNames ? header.byPlace(field.name()) : field.name(), List.of(field));
      } else {
        others.add(field.name());
      }
    }
    this.extra = others;
    for (String name : names) {
      if (claimed.containsKey(name) || (nulls.contains(name) && !missing.contains(name))) {
        pairs.putIfAbsent(name, claimed.getOrDefault(name, List.of()));
      }
    }
  }

  private void judgeLayouts(
      List<String> names,
      Map<String, List<Field>> claimed,
      List<Field> unknown,
      IntFunction<Set<String>> inPath) {
    AbsentColumns rules = new AbsentColumns(contract, context);
    Map<AbsentColumns.Layout, List<AbsentColumns.Missing>> judged = new HashMap<>();
    for (int index = 0; index < context.fileCount(); index++) {
      int file = index;
      List<String> notInFile =
          Lists.filter(
              names,
              name ->
                  claimed.getOrDefault(name, List.of()).stream()
                      .noneMatch(field -> layouts.has(file, field)));
      AbsentColumns.Layout layout =
          new AbsentColumns.Layout(
              names.size() - notInFile.size(),
              Lists.filter(notInFile, name -> !inPath.apply(file).contains(name)),
              unknown.stream().filter(field -> layouts.has(file, field)).map(Field::name).toList());
      List<AbsentColumns.Missing> lacks = judged.computeIfAbsent(layout, rules::missingIn);
      nulls.addAll(layout.absent());
      if (!lacks.isEmpty()) {
        lacking.computeIfAbsent(lacks, unused -> new ArrayList<>()).add(file);
      }
    }
  }

  /**
   * Returns the column of this name that is computed from others, and so takes no delivered one.
   */
  private Optional<ColumnSpec> derived(String name) {
    return Lists.find(
        contract.columns(),
        column -> column.isDerived() && Names.loose(column.name()).equals(Names.loose(name)));
  }

  /**
   * Returns the hidden columns of the batch, with those that the delivery has beside them or lacks.
   *
   * @param inherited those of a product that are built from hidden ones
   */
  Map<String, HidingReason> hidden(Schema typed, Map<String, HidingReason> inherited) {
    Map<String, HidingReason> hidden = contract.hidden(inherited);
    hidden.putAll(contract.hiddenAmong(Sql.concat(typed.names(), extra)));
    if (header.mayBeData() || !contract.hiddenAmong(missing).isEmpty()) {
      // A sensitive column may have come under another name.
      HidingReason why = HidingReason.anyOf(contract.hidden()).orElseThrow();
      hidden.put(ColumnName.ANY, why);
      typed.names().stream()
          .filter(name -> contract.column(name).isEmpty())
          .forEach(name -> hidden.putIfAbsent(name, why));
    }
    return hidden;
  }

  /**
   * Returns each column of the table with the delivered ones that fill it. With none, it is null.
   */
  Map<String, List<Field>> pairs() {
    return pairs;
  }

  /** Returns the files that have a column among their own. */
  BitSet filesWith(String column) {
    BitSet files = new BitSet();
    pairs.getOrDefault(column, List.of()).forEach(field -> files.or(layouts.filesWith(field)));
    return files;
  }

  /** Returns the columns that some file lacks and must have. */
  List<String> missing() {
    return missing;
  }

  /** Returns the delivered columns that the table does not take. */
  List<String> extra() {
    return extra;
  }

  /** A published delivery may have columns that the contract has lost since. */
  private boolean ignoresExtra() {
    return contract.extraColumns() == Contract.ExtraColumns.IGNORE
        || (context.backfill() != null && missing.isEmpty());
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!nulls.isEmpty() && missing.isEmpty()) {
      notes.add(
          "null for "
              + Names.list(nulls)
              + ", which "
              + (context.fileCount() == 1 ? "the file does not have" : "not every file has"));
    }
    if (!extra.isEmpty() && ignoresExtra()) {
      notes.add(
          "ignored "
              + Plural.of(extra.size(), "column")
              + (header.looksLikeData() ? "" : ": " + Names.list(extra, header::cite)));
    }
    return notes;
  }

  Optional<CheckResult> failure() {
    List<String> problems = new ArrayList<>();
    lacking.entrySet().stream()
        .limit(MOST_LAYOUTS)
        .forEach(
            each ->
                problems.add(
                    "missing"
                        + where(each.getValue())
                        + ": "
                        + Names.list(each.getKey(), this::explain)));
    boolean matchesNone = !missing.isEmpty() && delivered.fields().size() == extra.size();
    List<String> computed = Lists.filter(extra, name -> derived(name).isPresent());
    List<String> undeclared = Lists.filter(extra, name -> !computed.contains(name));
    if (header.mayBeData() && matchesNone) {
      problems.add("the header is not there, or has other names");
    } else if (!undeclared.isEmpty() && !ignoresExtra()) {
      problems.add(
          "not in the contract: "
              + Names.list(undeclared, header::cite)
              + " (declare what you want, or set extra_columns: ignore)");
    }
    if (!computed.isEmpty() && !ignoresExtra()) {
      problems.add(
          "delivered, though 'compute' replaces it: "
              + Names.list(computed)
              + " (name it in its 'compute', or set extra_columns: ignore)");
    }
    if (matchesNone
        && header.isDoubtful()
        && !context.omitsNulls()
        && extra.size() == nulls.size()) {
      problems.add("if the file has no header, set 'header: false' in 'from'");
    }
    return problems.isEmpty()
        ? Optional.empty()
        : Optional.of(
            failure(String.join("; ", problems))
                .from(
                    Map.of(
                        CheckResult.FINDING,
                        header.isDoubtful() && !header.mayBeData()
                            ? List.of(ColumnName.anyOf(contract.table()))
                            : List.of())));
  }

  private String where(List<Integer> files) {
    return files.size() == context.fileCount()
        ? ""
        : " in "
            + context.files().get(files.get(0)).name()
            + (files.size() == 1 ? "" : " and " + Plural.of(files.size() - 1, "other file"));
  }

  private String explain(AbsentColumns.Missing lacked) {
    String name = lacked.column();
    if (lacked.newName() != null) {
      return name
          + " ('"
          + header.cite(lacked.newName())
          + "' may be its new name: make that an alias, or declare it as a column)";
    }
    if (contract.isFromPath(name) && !context.files().isEmpty()) {
      return name + " (the path does not fit the pattern in 'files')";
    }
    return name
        + Names.nearest(name, extra)
            .filter(near -> header.cite(near).equals(near))
            .map(near -> " (the nearest is '" + near + "')")
            .orElse("");
  }

  static CheckResult failure(String finding) {
    return CheckResult.builtIn(
        CHECK, "the columns must be those of the table", Status.FAILED, finding);
  }
}
