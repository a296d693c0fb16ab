package dev.weir.core.builtin;

import static dev.weir.core.check.Param.TEXT_COLUMN;

import dev.weir.core.Names;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Param;
import dev.weir.core.sql.TextTest;
import dev.weir.core.text.DateLike;
import dev.weir.core.text.JsonSchemaMatch;
import dev.weir.core.text.JsonSyntax;
import dev.weir.core.text.PhoneNumber;
import dev.weir.core.text.Strptime;
import dev.weir.core.text.TextFormat;
import java.util.List;
import java.util.Optional;

/** Declares the checks that text is written in a known format. */
final class FormatChecks {
  private static final Param<TextFormat> KIND =
      Param.choice("format", "The format.", TextFormat.class);

  // These two readers are lambdas because a method reference would link its class, and load the
  // library behind it, at every start.
  private static final Param<Optional<String>> REGION =
      Param.of(
              "region",
              "For `phone`: the country of numbers that have no country code, such as `US`.",
              Param.Shape.TEXT,
              node -> PhoneNumber.readRegion(node))
          .optional();

  private static final Param<TextTest> SCHEMA =
      Param.of(
          "schema",
          "A JSON Schema, as a map or as JSON text.",
          Param.Shape.ANY,
          node -> JsonSchemaMatch.read(node));
  private static final Param<Strptime> LAYOUT =
      Param.of(
          "format",
          "A format such as `'%Y-%m-%d'`. YAML needs the quotes.",
          Param.Shape.TEXT,
          Strptime::read);

  static final CheckType FORMAT =
      CheckType.builtIn(
              "format",
              "Values are e-mail addresses, phone numbers, IBANs or of another well-known"
                  + " format.\n\n"
                  + "Only the spelling is judged, and nothing is looked up on the network. A space"
                  + " before or after a value fails it. Where a value may be grouped, spaces and"
                  + " dashes may stand anywhere inside it, and all zeros fail.\n\n"
                  + rules())
          .params(TEXT_COLUMN, KIND, REGION)
          .requires(
              args -> args.get(REGION).isEmpty() || args.get(KIND) == TextFormat.PHONE,
              "'region' applies to phone numbers only. Remove it.")
          .says(args -> args.get(TEXT_COLUMN) + " must be " + args.get(KIND).noun())
          .example(
              "format: {column: email, format: email}",
              "email;ann@example.com;почта@пример.рф",
              "email;ann@example")
          .example(
              "format: {column: phone, format: phone, region: US}",
              "phone;(202) 555-0123;+44 20 7946 0958",
              "phone;555-0123")
          .perValue(
              (on, column) -> on.get(KIND).accepts(column.text(), on.get(REGION).orElse(null)));

  static final CheckType JSON =
      CheckType.builtIn(
              "json",
              "Each value is JSON.\n\n"
                  + "As in Python, `NaN`, `Infinity` and `-Infinity` are numbers. A value fails if"
                  + " it is nested deeper than 1,000 levels or has a number of over 4,300 digits.")
          .params(TEXT_COLUMN)
          .says("{column} must be JSON")
          .example("json: tags", "id,tags;1,[7];2,{}", "id,tags;1,[7")
          .perValue((on, column) -> TextFormat.passes(column.text(), new JsonSyntax()));

  static final CheckType JSON_SCHEMA =
      CheckType.builtIn(
              "json_schema",
              "Each value is JSON that a JSON Schema accepts.\n\n"
                  + "The draft is 2020-12, unless `$schema` names draft 4, 6, 7 or 2019-09. A"
                  + " `$ref` must point into the schema itself, since nothing is fetched. As in"
                  + " Great Expectations, `format` is not enforced and patterns are Python's.")
          .params(TEXT_COLUMN, SCHEMA)
          .says("{column} must match the JSON Schema")
          .example(
              "json_schema: {column: sizes, schema: {type: array, items: {type: integer}}}",
              "id,sizes;1,[38];2,[]",
              "id,sizes;1,[38.5]")
          .perValue((on, column) -> TextFormat.passes(column.text(), on.get(SCHEMA)));

  static final CheckType DATE_LIKE =
      CheckType.builtIn(
              "date_like",
              "Each value reads as a date or a time, in any usual spelling.\n\n"
                  + "It follows Python's dateutil: names are English, each value may have its own"
                  + " spelling, and a part of a date is enough, so `May` and `12` pass. Unlike"
                  + " there, `31` and `Feb 29` pass whatever today is, and a value of over 200"
                  + " characters fails. To demand one spelling, use `strftime`.")
          .params(TEXT_COLUMN)
          .says("{column} must be a date or a time")
          .example("date_like: seen", "seen;2026-03-01;1 March 2026 9:30 pm", "seen;2026-02-30")
          .perValue((on, column) -> TextFormat.passes(column.text(), new DateLike()));

  static final CheckType STRFTIME =
      CheckType.builtIn(
              "strftime",
              "Each value is a real date or time in one format, as Python's `strptime` reads"
                  + " it.\n\n"
                  + "The directives are `%Y %y %m %b %B %d %j %H %I %p %M %S %f %z %Z %a %A %w %u"
                  + " %U %W %G %V %c %x %X %%`. Names are English, in either case; leading zeros"
                  + " are optional except in years and offsets; `%Z` is `UTC` or `GMT`. For a"
                  + " column with a declared date or time `type`, use `parse` instead: this check"
                  + " would see its values in ISO 8601.")
          .params(TEXT_COLUMN, LAYOUT)
          .says(args -> args.get(TEXT_COLUMN) + " must be written as " + args.get(LAYOUT).format())
          .example(
              "strftime: {column: day, format: '%d.%m.%Y'}", "day;29.02.2024", "day;29.02.2026")
          .perValue((on, column) -> TextFormat.passes(column.text(), on.get(LAYOUT)));

  static final List<CheckType> ALL = List.of(FORMAT, JSON, JSON_SCHEMA, DATE_LIKE, STRFTIME);

  private FormatChecks() {}

  private static String rules() {
    StringBuilder table = new StringBuilder("| Format | What passes |\n|---|---|");
    for (TextFormat format : TextFormat.values()) {
      table.append("\n| `" + Names.of(format) + "` | " + format.rule() + " |");
    }
    return table.toString();
  }
}
