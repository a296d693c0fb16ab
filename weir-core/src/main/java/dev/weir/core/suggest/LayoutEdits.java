package dev.weir.core.suggest;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.PathColumns;
import dev.weir.core.origin.Source;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Suggests the aliases, optional columns and new columns that would accept a delivery's header. */
public final class LayoutEdits {
  /** Each candidate costs some queries, and a header with more changes is another table's. */
  private static final int MOST_CHANGES = 40;

  private static final Pattern WILDCARDS =
      Pattern.compile("(?<![*\\\\])(?:\\[0-9]\\*|\\*(?!\\*)|\\?(?:[?_.-]*\\?)?)");

  private final ValueEdits values;
  private final Contract contract;
  private final List<DataFile> files;
  private final Map<String, ColumnTrial> trials = new HashMap<>();
  private final List<ContractEdit> edits = new ArrayList<>();

  public LayoutEdits(ValueEdits values, List<DataFile> files) {
    this.values = values;
    this.contract = values.contract();
    this.files = files;
  }

  /**
   * Returns no edits for a header that has too little in common with the contract to be its
   * table's, or to be a header at all.
   *
   * @param owners by a delivered name, the column that takes it
   * @param missing the columns that a file lacks and must have
   * @param extra the delivered columns that none takes
   */
  public List<ContractEdit> of(
      Map<String, String> owners, List<String> missing, List<String> extra) {
    if (missing.size() + extra.size() > MOST_CHANGES) {
      return List.of();
    }
    List<String> expected =
        Lists.filter(Lists.map(contract.columns(), ColumnSpec::name), contract::isDelivered);
    List<String> delivered =
        Lists.map(values.records().schema().names(), name -> owners.getOrDefault(name, name));
    List<String> gone =
        Lists.filter(expected, name -> missing.contains(name) || !owners.containsValue(name));
    List<ColumnPairing.Pair> pairs =
        new ArrayList<>(new ColumnPairing(expected, delivered).pair(gone, extra, this::fits));
    // An optional column is often absent, so its place says nothing.
    pairs.removeIf(
        pair ->
            pair.evidence() == ColumnPairing.Evidence.PLACE && !missing.contains(pair.present()));
    long alike =
        owners.size()
            + pairs.stream().filter(pair -> pair.evidence() == ColumnPairing.Evidence.NAME).count();

    if (alike == 0 || alike * 2 < Math.min(expected.size(), delivered.size())) {
      return List.of();
    }
    pairs.forEach(this::alias);
    pairs.removeIf(pair -> pair.evidence() == ColumnPairing.Evidence.OTHER_MEANING);
    List<String> lacking =
        Lists.filter(
            missing, name -> pairs.stream().noneMatch(pair -> pair.present().equals(name)));
    lacking.stream().filter(expected::contains).forEach(this::absent);
    boolean mayBeSensitive = !contract.hiddenAmong(lacking).isEmpty();
    extra.stream()
        .filter(
            name ->
                pairs.stream().noneMatch(pair -> pair.delivered().equals(name))
                    && contract.column(name).isEmpty())
        .filter(name -> contract.extraColumns() == Contract.ExtraColumns.BLOCK)
        .forEach(name -> declare(name, mayBeSensitive));
    return edits;
  }

  private Field field(String delivered) {
    return values.records().schema().find(delivered).orElseThrow();
  }

  private ColumnTrial trial(String delivered) {
    return trials.computeIfAbsent(delivered, name -> values.trial(field(name)));
  }

  /** Tells whether the values allow a pair. Two columns in the same file are never a pair. */
  private boolean fits(ColumnPairing.Pair pair) {
    BitSet without = values.records().shape(pair.delivered()).filesWithout();
    ColumnSpec spec = contract.column(pair.present()).orElseThrow();
    for (String name : values.records().schema().names()) {
      if (!Names.matching(name, Sql.concat(List.of(spec.name()), spec.aliases())).isEmpty()) {
        BitSet either = values.records().shape(name).filesWithout();
        either.or(without);
        if (either.cardinality() < files.size()) {
          return false;
        }
      }
    }
    if (pair.evidence() == ColumnPairing.Evidence.PLACE && Type.TEXT.equals(spec.type())) {
      // A text column accepts any values, so the pair counts only if they are no numbers or times.
      return Type.TEXT.equals(
          ColumnFit.infer(trial(pair.delivered()), pair.delivered()).reading().type());
    }
    return pair.evidence() == ColumnPairing.Evidence.OTHER_MEANING
        || values
            .fit(pair.present(), trial(pair.delivered()))
            .map(fit -> fit.invalid() == 0)
            .orElse(true);
  }

  private void alias(ColumnPairing.Pair pair) {
    String column = pair.present();
    List<String> aliases =
        Sql.concat(contract.column(column).orElseThrow().aliases(), List.of(pair.delivered()));
    ContractEdit alias = ContractEdit.ofColumn(column, "aliases", aliases);
    if (pair.evidence() == ColumnPairing.Evidence.OTHER_MEANING) {
      add(
          column,
          List.of(
              alias.onlyIf(
                  "it has the same unit and meaning, which its name denies; it is then no new"
                      + " column")));
      return;
    }
    String basis = pair.evidence() == ColumnPairing.Evidence.PLACE ? "its place" : "its name";
    add(
        column,
        List.of(
            pair.evidence() == ColumnPairing.Evidence.NAME
                ? alias
                : alias.commented("a guess from " + basis + "; check that it means the same")));
    values.fit(column, trial(pair.delivered())).ifPresent(fit -> edits.addAll(fit.edits()));
  }

  private void add(String column, List<ContractEdit> more) {
    edits.addAll(values.withType(column, more));
  }

  private void absent(String column) {
    boolean isRequired =
        contract.load().key().contains(column)
            || contract.checks().stream()
                .anyMatch(
                    check ->
                        check.is("not_null")
                            && check.onFail() != OnFail.WARN
                            && check.columns().contains(column));
    if (!fromPath(column)) {
      ContractEdit optional = ContractEdit.ofColumn(column, "optional", true);
      add(
          column,
          List.of(
              isRequired
                  ? optional.onlyIf("it may be null, which a key or a check forbids today")
                  : optional.commented("null where a file lacks it")));
    }
  }

  /** Looks for a wildcard that matches a time. Any text or number would fit by chance. */
  private boolean fromPath(String column) {
    Type type = contract.column(column).map(ColumnSpec::type).orElse(Type.TEXT);
    String pattern = contract.origin().asSource().map(Source::location).orElse("");
    boolean hasVariables = !contract.origin().hideVariables(pattern).equals(pattern);
    if (!type.isTime() || hasVariables || !column.matches("[\\p{L}\\p{N}_ ]+")) {
      return false;
    }
    for (MatchResult wildcard : WILDCARDS.matcher(pattern).results().toList()) {
      String named =
          pattern.substring(0, wildcard.start())
              + "{"
              + column
              + "}"
              + pattern.substring(wildcard.end());
      List<String> texts = inPaths(named, column, type);
      Optional<ColumnFit> fit =
          texts.size() < files.size() || texts.stream().anyMatch(text -> text.matches("\\d{1,7}"))
              ? Optional.empty()
              : values
                  .fit(column, ColumnTrial.ofTexts(values.session(), texts))
                  .filter(found -> found.invalid() == 0);
      if (fit.isPresent()) {
        ContractEdit edit = ContractEdit.ofFrom("files", named);
        if (values.known().has(column)) {
          edits.add(
              edit.onlyIf("the time in the path is " + column + ", in the earlier files too"));
          return false;
        }
        edits.add(edit.commented("a guess: the time in the path is " + column));
        add(column, fit.get().edits());
        return true;
      }
    }
    return false;
  }

  private List<String> inPaths(String pattern, String column, Type type) {
    PathColumns paths =
        new PathColumns(pattern, List.of(new PathColumns.Column(column, List.of(), type)));
    try {
      return files.stream()
          .flatMap(
              file ->
                  Optional.ofNullable(paths.of(file).get(column))
                      .map(PathColumns.Value::text)
                      .stream())
          .toList();
    } catch (WeirException ambiguous) {
      return List.of();
    }
  }

  private void declare(String name, boolean mayBeSensitive) {
    ColumnFit fit = ColumnFit.infer(trial(name), name);
    ColumnReading reading = fit.isCertain() ? fit.reading() : ColumnReading.of(Type.TEXT);
    // A struct's fields, and the texts that mean null, may be values.
    boolean isNested = reading.type() != null && reading.type().isNested();
    reading
        .keys()
        .forEach(
            (key, value) -> {
              ContractEdit edit = ContractEdit.ofColumn(name, key, value);
              if (!isNested) {
                edits.add(key.equals("missing") ? edit.quoting(name) : edit);
              }
            });
    edits.add(ContractEdit.ofColumn(name, "optional", true).commented("earlier files lack it"));
    if (mayBeSensitive) {
      edits.add(
          ContractEdit.ofColumn(name, "sensitive", true)
              .commented("it may take the place of a sensitive column"));
    }
  }
}
