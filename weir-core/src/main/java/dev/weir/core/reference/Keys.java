package dev.weir.core.reference;

import static dev.weir.core.reference.Shapes.ANY;
import static dev.weir.core.reference.Shapes.FLAG;
import static dev.weir.core.reference.Shapes.TEXT;
import static dev.weir.core.reference.Shapes.TEXTS;
import static dev.weir.core.reference.Shapes.VALUES;
import static dev.weir.core.reference.Shapes.anyOf;
import static dev.weir.core.reference.Shapes.mapOf;
import static dev.weir.core.reference.Shapes.oneOfWords;
import static dev.weir.core.reference.Shapes.ref;
import static dev.weir.core.reference.Shapes.type;
import static dev.weir.core.reference.Shapes.with;

import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.contract.Load;
import dev.weir.core.source.OriginType;
import dev.weir.core.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** What the keys of a contract mean. The readers say which keys there are. */
final class Keys {
  private static final Map<String, Object> COUNT = with(type("integer"), "minimum", 0);

  private Keys() {}

  static List<Key> ofContract() {
    return Key.select(
        Sql.concat(ContractReader.KEYS, List.of("suite")),
        new Key("description", "What the table holds.", TEXT),
        new Key("owner", "Who answers for it.", TEXT),
        new Key("from", "Where its rows come from. `weir check` needs none.", ref("from")),
        new Key(
            "load",
            "How a delivery joins the published rows. The default is `append`, and `replace` for a"
                + " whole read of a database.",
            oneOfWords(Names.all(Load.Mode.class))),
        new Key("key", "The columns that identify a row. They must be unique and not null.", TEXTS),
        new Key(
            "watermark",
            "The column that says when a row was written: a date, a time or a whole number.",
            TEXT),
        new Key(
            "partition_by",
            "Columns whose values divide the table's files, or `day(COLUMN)`, `month(COLUMN)` or"
                + " `year(COLUMN)`.",
            TEXTS),
        new Key(
            "allow_loss",
            "Under `load: replace` or `merge`, whether to publish a delivery that may lose rows or"
                + " undo updates by accident, such as an empty snapshot or a file that looks cut"
                + " off.",
            FLAG),
        new Key(
            "max_invalid",
            "How many records may fail to parse before the delivery is blocked: a count, or a"
                + " percentage such as `1%`. The default is 0, and no limit for a topic.",
            anyOf(List.of(COUNT, with(type("string"), "pattern", "^[0-9]+((\\.[0-9]+)? ?%)?$")))),
        new Key(
            "extra_columns",
            "What to do with a column that is not declared. The default is `block`, and `keep` for"
                + " a product.",
            oneOfWords(Names.all(Contract.ExtraColumns.class))),
        new Key(
            "missing",
            "Texts that stand for a missing value, beside the empty one.",
            anyOf(List.of(TEXT, type("null"), VALUES))),
        new Key(
            "redelivery",
            "What new bytes at a loaded path, or loaded bytes at a new path, mean. The default is"
                + " `block`.",
            oneOfWords(Names.all(Contract.Redelivery.class))),
        new Key(
            "max_wait",
            "How long a delivery may wait for a file, a row for its parent, or an aligned product"
                + " for its inputs, before it blocks. The default is `7d`.",
            TEXT),
        new Key("columns", "The columns by name, each with a type or a map.", mapOf(ref("column"))),
        new Key("checks", "Checks of the table, which name their columns.", ref("tableChecks")),
        new Key("define", "Checks of your own, by name.", mapOf(ref("definition"))),
        new Key("suite", "The path of a Great Expectations suite to apply as well.", TEXT));
  }

  static List<Key> ofColumn() {
    return Key.select(
        ContractReader.COLUMN_KEYS,
        new Key(
            "type",
            "`text`, `boolean`, `int`, `bigint`, `double`, `decimal(12,2)`, `date`, `timestamp`,"
                + " `timestamptz`, `list<int>` or `struct<city text, zip text>`.",
            type("string")),
        new Key("description", "What the column holds.", TEXT),
        new Key(
            "parse",
            "How the source spells its values, such as `dd.MM.yyyy`. It needs a `type`.",
            TEXT),
        new Key("sensitive", "Whether to keep its values out of reports, logs and results.", FLAG),
        new Key("checks", "Checks of this column.", ref("columnChecks")));
  }

  static List<OriginType> origins() {
    return OriginType.all().stream().sorted(Comparator.comparing(OriginType::key)).toList();
  }

  /** The key that selects a kind of {@code from}, and then those that may stand beside it. */
  static List<Key> ofOrigin(OriginType origin) {
    return origin.keys().stream()
        .map(key -> new Key(key.name(), key.doc(), Shapes.of(key.value())))
        .toList();
  }

  static List<Key> ofCheck() {
    return Key.select(
        Check.OPTIONS,
        new Key(
            "name",
            "What reports call the check. The lake keeps the violating rows of a check that has"
                + " one.",
            TEXT),
        new Key("description", "Why the check is there.", TEXT),
        new Key("where", "A SQL condition. Only the rows where it is true are judged.", TEXT),
        new Key("by", "Columns to group by. Each group is judged by itself.", TEXTS),
        new Key(
            "mostly",
            "The least share of the judged rows that must pass, from 0 to 1.",
            with(with(type("number"), "minimum", 0), "maximum", 1)),
        new Key("max_failures", "The most rows that may fail.", COUNT),
        new Key(
            "on_fail",
            "What a failure does. The default is `block`. `quarantine` sets the failing rows aside,"
                + " and blocks beyond `mostly` or `max_failures`, or beyond 10% if neither is"
                + " given. `wait`, for `references`, sets them aside until their parents come.",
            oneOfWords(Names.all(OnFail.class))),
        new Key("enabled", "`false` turns the check off.", FLAG));
  }

  static List<Key> ofDefinition() {
    return List.of(
        new Key("description", "What the check demands.", TEXT),
        new Key("params", "Its parameters.", ANY),
        new Key("holds", "A SQL condition that is true of each row. Give this or `sql`.", TEXT),
        new Key("sql", "A query that returns the violating rows.", TEXT));
  }
}
