package dev.weir.core.reference;

import static dev.weir.core.reference.JsonSchemaShapes.ANY;
import static dev.weir.core.reference.JsonSchemaShapes.FLAG;
import static dev.weir.core.reference.JsonSchemaShapes.TEXT;
import static dev.weir.core.reference.JsonSchemaShapes.TEXTS;
import static dev.weir.core.reference.JsonSchemaShapes.VALUES;
import static dev.weir.core.reference.JsonSchemaShapes.anyOf;
import static dev.weir.core.reference.JsonSchemaShapes.closed;
import static dev.weir.core.reference.JsonSchemaShapes.listOf;
import static dev.weir.core.reference.JsonSchemaShapes.mapOf;
import static dev.weir.core.reference.JsonSchemaShapes.oneOfWords;
import static dev.weir.core.reference.JsonSchemaShapes.ref;
import static dev.weir.core.reference.JsonSchemaShapes.type;
import static dev.weir.core.reference.JsonSchemaShapes.with;

import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.due.Schedule;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.OriginType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Says what the keys of a contract mean. The readers say which keys there are. */
final class ContractKeys {
  private static final Map<String, Object> COUNT = with(type("integer"), "minimum", 0);

  private ContractKeys() {}

  static List<ContractKey> ofContract() {
    return ContractKey.select(
        ContractReader.KEYS,
        new ContractKey("description", "What the table holds.", TEXT),
        new ContractKey("owner", "Who answers for it.", TEXT),
        new ContractKey("from", "Where its rows come from. `weir check` needs none.", ref("from")),
        new ContractKey(
            "load",
            "How a delivery joins the published rows. The default is `append`, and `replace` for a"
                + " whole read of a database.",
            oneOfWords(Names.all(Load.Mode.class))),
        new ContractKey(
            "key", "The columns that identify a row. They must be unique and not null.", TEXTS),
        new ContractKey(
            "watermark",
            "The column that says when a row was written: a date, a time or a whole number.",
            TEXT),
        new ContractKey(
            "partition_by",
            "Columns whose values divide the table's files, or `day(COLUMN)`, `month(COLUMN)` or"
                + " `year(COLUMN)`.",
            TEXTS),
        new ContractKey(
            "delete_when",
            "Under `load: merge`, a SQL condition such as `op = 'D'`. A record of which it is true"
                + " removes its key; see [deletes](loads.md#deletes).",
            TEXT),
        new ContractKey(
            "allow_loss",
            "Under `load: replace` or `merge`, whether to publish a delivery that may lose rows or"
                + " undo updates by accident, such as an empty snapshot or a file that looks cut"
                + " off.",
            FLAG),
        new ContractKey(
            "max_invalid",
            "How many records may fail to parse before the delivery is blocked: a count, or a"
                + " percentage such as `1%`. The default is 0, and no limit for a topic.",
            anyOf(List.of(COUNT, with(type("string"), "pattern", "^[0-9]+((\\.[0-9]+)? ?%)?$")))),
        new ContractKey(
            "extra_columns",
            "What to do with a column that is not declared. The default is `block`, and `keep` for"
                + " a product.",
            oneOfWords(Names.all(Contract.ExtraColumns.class))),
        new ContractKey(
            "missing",
            "Texts that stand for a missing value, beside the empty one.",
            anyOf(List.of(TEXT, type("null"), VALUES))),
        new ContractKey(
            "redelivery",
            "What new bytes at a loaded path, or loaded bytes at a new path, mean. The default is"
                + " `block`.",
            oneOfWords(Names.all(Contract.Redelivery.class))),
        new ContractKey(
            "max_wait",
            "How long a delivery may wait for a file, a row for its parent, or an aligned product"
                + " for its inputs, before it blocks. The default is `7d`.",
            TEXT),
        new ContractKey(
            "due",
            "When the next delivery is expected: `{every: 1d}`, or `{cron: '0 7 * * 1-5', zone:"
                + " Europe/Berlin}`. After that the table is"
                + " [late](operations.md#late-deliveries).",
            closed(ofDue(), List.of())),
        new ContractKey(
            "columns", "The columns by name, each with a type or a map.", mapOf(ref("column"))),
        new ContractKey(
            "checks", "Checks of the table, which name their columns.", ref("tableChecks")),
        new ContractKey(
            "tests",
            "[Tests](tests.md) on given rows, which only `weir test` runs.",
            listOf(closed(ofTest(), List.of("name")))),
        new ContractKey("define", "Checks of your own, by name.", mapOf(ref("definition"))),
        new ContractKey("suite", "The path of a Great Expectations suite to apply as well.", TEXT));
  }

  private static List<ContractKey> ofDue() {
    return ContractKey.select(
        Schedule.KEYS,
        new ContractKey("every", "The longest time between two deliveries, such as `1d`.", TEXT),
        new ContractKey("cron", "The deadlines, as in a crontab.", TEXT),
        new ContractKey("zone", "The time zone of `cron`. The default is UTC.", TEXT));
  }

  static List<ContractKey> ofColumn() {
    return ContractKey.select(
        ContractReader.COLUMN_KEYS,
        new ContractKey(
            "type",
            "`text`, `boolean`, `int`, `bigint`, `double`, `decimal(12,2)`, `date`, `timestamp`,"
                + " `timestamptz`, `list<int>` or `struct<city text, zip text>`.",
            type("string")),
        new ContractKey("description", "What the column holds.", TEXT),
        new ContractKey(
            "aliases", "Other names under which a delivery may have the column.", TEXTS),
        new ContractKey(
            "optional", "Whether a delivery may lack the column, which is then null.", FLAG),
        new ContractKey(
            "parse",
            "How the source spells its values, such as `dd.MM.yyyy`, `'$1,234.56'` or `'12.34%'`,"
                + " or a list of spellings, in which `iso` is the plain one. It needs a `type`.",
            TEXTS),
        new ContractKey(
            "zone",
            "The time zone of a `timestamptz` that is delivered without an offset, such as"
                + " `Europe/Berlin`. A local time that does not exist there, or occurs twice, is"
                + " invalid.",
            TEXT),
        new ContractKey(
            "round",
            "Whether to round a value that has more digits than the type holds, half away from"
                + " zero. Otherwise such a value is invalid. It needs an `int`, `bigint`,"
                + " `decimal`, `timestamp` or `timestamptz`.",
            FLAG),
        new ContractKey(
            "missing",
            "Texts that stand for a missing value in this column, beside those of the table.",
            anyOf(List.of(TEXT, type("null"), VALUES))),
        new ContractKey(
            "compute",
            "A SQL expression over the row's columns that gives the value. The column's own name"
                + " stands for its delivered value.",
            TEXT),
        new ContractKey(
            "sensitive", "Whether to keep its values out of reports, logs and results.", FLAG),
        new ContractKey("checks", "Checks of this column.", ref("columnChecks")));
  }

  static List<OriginType> origins() {
    return OriginType.all().stream().sorted(Comparator.comparing(OriginType::key)).toList();
  }

  /** Returns the key that selects a kind of {@code from}, and those that may stand beside it. */
  static List<ContractKey> ofOrigin(OriginType origin) {
    return origin.keys().stream()
        .map(key -> new ContractKey(key.name(), key.doc(), JsonSchemaShapes.of(key.value())))
        .toList();
  }

  static List<ContractKey> ofCheck() {
    return ContractKey.select(
        Check.OPTIONS,
        new ContractKey(
            "name",
            "What reports call the check. The lake keeps the violating rows of a check that has"
                + " one.",
            TEXT),
        new ContractKey("description", "Why the check is there.", TEXT),
        new ContractKey(
            "where", "A SQL condition. Only the rows where it is true are judged.", TEXT),
        new ContractKey("by", "Columns to group by. Each group is judged by itself.", TEXTS),
        new ContractKey(
            "mostly",
            "The least share of the judged rows that must pass, from 0 to 1.",
            with(with(type("number"), "minimum", 0), "maximum", 1)),
        new ContractKey("max_failures", "The most rows that may fail.", COUNT),
        new ContractKey(
            "on_fail",
            "What a failure does. The default is `block`. `quarantine` sets the failing rows aside,"
                + " and blocks beyond `mostly` or `max_failures`, or beyond 10% if neither is"
                + " given. `wait`, for `references`, sets them aside until their parents come.",
            oneOfWords(Names.all(OnFail.class))),
        new ContractKey(
            "warn_until",
            "A date, such as `2027-02-01`. Up to the end of that day in UTC the check only warns,"
                + " and after it `on_fail` applies.",
            TEXT),
        new ContractKey("enabled", "`false` turns the check off.", FLAG));
  }

  static List<ContractKey> ofTest() {
    Map<String, Object> rows = listOf(type("object"));
    return ContractKey.select(
        ContractReader.TEST_KEYS,
        new ContractKey("name", "What reports call the test.", TEXT),
        new ContractKey("description", "What the test shows.", TEXT),
        new ContractKey(
            "given",
            "Rows by table. A column that is left out is null, and a table that is left out is"
                + " empty.",
            mapOf(rows)),
        new ContractKey("now", "The date or time at which the clock stands.", TEXT),
        new ContractKey(
            "expect",
            "The rows that the table must have, in any order and only in the columns named.",
            rows),
        new ContractKey(
            "fails",
            "Exactly the checks that must fail. Without it, checks may fail.",
            anyOf(List.of(TEXT, listOf(TEXT)))));
  }

  static List<ContractKey> ofDefinition() {
    return List.of(
        new ContractKey("description", "What the check demands.", TEXT),
        new ContractKey("params", "Its parameters.", ANY),
        new ContractKey(
            "holds", "A SQL condition that is true of each row. Give this or `sql`.", TEXT),
        new ContractKey("sql", "A query that returns the violating rows.", TEXT));
  }
}
