package dev.weir.core.reference;

import dev.weir.core.Names;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.origin.OriginType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates the reference of checks and contracts, in Markdown. */
public final class ReferencePage {
  private static final String INTRODUCTION =
      """
      <!-- Generated from the declarations. To update: mvn verify -Dweir.regenerate -->
      # Reference

      Every check, the [options](#options) that they share, and the [keys of a contract](#contract).

      For completion and errors in an editor that has the YAML language server, start a contract with
      the path to [contract.schema.json](contract.schema.json):

      ```yaml
      # yaml-language-server: $schema=path/to/contract.schema.json
      ```\
      """;

  private static final String FORMS =
      """
      ## Writing a check

      ```yaml
      columns:
        amount:
          checks:                     # under a column, leave out `column` or `columns`
            - not_null                # a bare name, if no parameter is required
            - in: [5, 10, 20]         # the value of the one required parameter
            - between: {min: 1}       # parameters by name; a map always means this
              on_fail: warn           # options stand beside the check
      checks:
        - between: {column: amount, max: 20}
      ```

      A check of single values skips nulls, unless it says otherwise. The examples below are entries
      of the top-level `checks`, with their data as CSV, in which an empty field is null.\
      """;

  private final StringBuilder page = new StringBuilder();

  private ReferencePage() {}

  public static String markdown() {
    return new ReferencePage().write();
  }

  /** Returns a summary's first paragraph, which must stand alone in an index or an editor. */
  static String lead(CheckType type) {
    return type.summary().split("\n\n", 2)[0];
  }

  private String write() {
    Collection<CheckType> types = CheckRegistry.builtIn();
    block(INTRODUCTION);
    table(
        List.of("Check", "Passes if"),
        types.stream()
            .map(type -> List.of("[`" + type.name() + "`](#" + type.name() + ")", lead(type))));
    block(FORMS);
    keys("## Options", ContractKeys.ofCheck());
    block(
        "A check that judges a measured value takes neither `mostly`, `max_failures` nor"
            + " `on_fail: quarantine`.");
    block("## Checks");
    types.forEach(this::check);
    keys("## Contract", ContractKeys.ofContract());
    keys("### A column", ContractKeys.ofColumn());
    for (OriginType origin : ContractKeys.origins()) {
      keys("### `from: " + origin.key() + "`", ContractKeys.ofOrigin(origin));
    }
    keys("### A check under `define`", ContractKeys.ofDefinition());
    keys("### A test", ContractKeys.ofTest());
    return page.toString().stripTrailing() + "\n";
  }

  private void check(CheckType type) {
    block("### `" + type.name() + "`");
    block(type.summary());
    block("Judges " + judged(type.judges()) + ".");
    if (!type.params().isEmpty()) {
      table(
          List.of("Parameter", "Takes", "Default", "Meaning"),
          type.params().stream()
              .map(
                  param ->
                      List.of(code(param.name()), takes(param), fallback(param), param.doc())));
    }
    type.examples().forEach(this::example);
  }

  private void example(CheckType.Example example) {
    block("```yaml\n- " + example.yaml().strip().replace("\n", "\n  ") + "\n```");
    int columns = example.other().isEmpty() ? 2 : 3;
    table(
        List.of("Passes", "Fails", "With the table `other`").subList(0, columns),
        Stream.of(
            Stream.of(example.passing(), example.failing(), example.other())
                .limit(columns)
                .map(ReferencePage::lines)
                .toList()));
  }

  private static String lines(String csv) {
    return Stream.of(csv.split(";", -1))
        .map(line -> line.isEmpty() ? "" : code(line))
        .collect(Collectors.joining("<br>"));
  }

  private static String judged(CheckType.Judges judges) {
    return switch (judges) {
      case ROWS -> "each delivered row by itself";
      case RELATED_ROWS -> "each delivered row against other rows";
      case RECONCILIATION -> "a value measured over the table as it would be published, and others";
      case MEASURE -> "a value measured over the rows that are not quarantined";
      case QUERY -> "the rows that a query returns";
    };
  }

  private static String takes(Param<?> param) {
    return switch (param.shape()) {
      case TEXT, SQL -> "text";
      case TEXTS -> "text or a list";
      case NUMBER -> "a number";
      case FLAG -> "`true` or `false`";
      case VALUE -> "a value";
      case VALUES -> "a list of values";
      case CHOICE -> words(param.choices());
      case ANY -> "see the meaning";
    };
  }

  private static String fallback(Param<?> param) {
    Object value = param.fallback();
    if (value == null) {
      return "required";
    }
    if (value.equals(Optional.empty()) || value.equals(List.of()) || value.equals("")) {
      return "none";
    }
    return code(value instanceof Enum<?> choice ? Names.of(choice) : value.toString());
  }

  private void keys(String heading, List<ContractKey> keys) {
    block(heading);
    table(
        List.of("Key", "Meaning"),
        keys.stream().map(key -> List.of(code(key.name()), meaning(key))));
  }

  private static String meaning(ContractKey key) {
    return key.shape().get("enum") instanceof Collection<?> choices
        ? key.doc() + " One of: " + words(choices) + "."
        : key.doc();
  }

  private static String words(Collection<?> words) {
    return words.stream().map(word -> code(word.toString())).collect(Collectors.joining(", "));
  }

  private static String code(String text) {
    return text.contains("`") ? "`` " + text + " ``" : "`" + text + "`";
  }

  private void table(List<String> header, Stream<List<String>> rows) {
    page.append(row(header)).append("\n|").append("---|".repeat(header.size())).append('\n');
    block(rows.map(ReferencePage::row).collect(Collectors.joining("\n")));
  }

  private static String row(List<String> cells) {
    return cells.stream()
        .map(cell -> cell.replace("|", "\\|").replace('\n', ' '))
        .collect(Collectors.joining(" | ", "| ", " |"));
  }

  private void block(String text) {
    page.append(text).append("\n\n");
  }
}
