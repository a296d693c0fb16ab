package dev.weir.interop.odcs;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.Literals;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.text.TextFormat;
import dev.weir.interop.odcs.PropertyType.Logical;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Translates a property's {@code logicalTypeOptions}. */
record TypeOptionsReader(ContractBuilder builder, SchemaElement property, PropertyType type) {
  private static final String MINUTES = "(?:[01][0-9]|2[0-3]):[0-5][0-9]";
  private static final String SECONDS = MINUTES + ":[0-5][0-9](?:[.][0-9]+)?";
  private static final String DAY = "[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])";
  private static final String OFFSET = "(?:Z|[+-][0-9]{2}(?::?[0-9]{2})?)";
  private static final String LABEL = "[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?";
  private static final Map<String, String> TEXT_PATTERNS =
      Map.of(
          "uri",
          "[A-Za-z][A-Za-z0-9+.-]*:[^ \\t\\r\\n]*",
          "hostname",
          LABEL + "(?:[.]" + LABEL + ")*[.]?",
          "byte",
          "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?",
          "date",
          DAY,
          "date-time",
          DAY + "[T ]" + SECONDS + OFFSET);
  private static final List<String> NUMBER_FORMATS =
      List.of("i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128", "f32", "f64");

  /** Each format has a greatest number that still rounds to a finite value. */
  private static final Map<String, Double> GREATEST_FLOATS =
      Map.of("f16", 65_519.0, "bf16", 3.396e38, "f32", 3.40282356e38);

  /** Each element type of a vector stands for a number format. */
  private static final Map<String, String> ELEMENT_FORMATS =
      new TreeMap<>(
          Map.of(
              "binary", "u1",
              "int8", "i8",
              "uint8", "u8",
              "bfloat16", "bf16",
              "float16", "f16",
              "float32", "f32",
              "float64", "f64"));

  void read(Logical logical) {
    switch (logical) {
      case STRING -> text();
      case INTEGER, NUMBER -> number();
      case DATE, TIMESTAMP -> range(this::moment);
      case TIME -> timeOfDay();
      case ARRAY -> array();
      case OBJECT -> object();
      case VECTOR -> vector();
      case MAP -> property.node().require("map");
      case BOOLEAN -> {}
    }
  }

  private void add(Node place, String kind, Map<String, ?> args) {
    Map<String, Object> all = new HashMap<>(args);
    all.put("column", property.path());
    builder.add(place, kind, all);
  }

  private void cannotRun(Node place, String option, String why) {
    builder.cannotRun(place, property.path() + "_" + option, why, Map.of());
  }

  private void matchesWhole(Node place, String regex) {
    add(place, "matches", Map.of("regex", "^" + regex + "\\Z"));
  }

  private void text() {
    length("minLength", "maxLength");
    if (type.option("maxLength").isEmpty()) {
      type.maxLength().ifPresent(most -> add(property.node(), "length", Map.of("max", most)));
    }
    type.option("pattern")
        .ifPresent(regex -> add(regex, "matches", Map.of("regex", builder.pattern(regex))));
    type.option("format").ifPresent(this::textFormat);
  }

  private void textFormat(Node format) {
    List<String> ours = Names.all(TextFormat.class);
    String pattern = TEXT_PATTERNS.get(format.text());
    if (pattern != null) {
      matchesWhole(format, pattern);
    } else if (ours.contains(format.text())) {
      add(format, "format", Map.of("format", format));
    } else if (!format.text().matches("password|binary")) {
      // The standard allows any word here, so the contract is not wrong.
      List<String> known = Sql.concat(ours, TEXT_PATTERNS.keySet().stream().sorted().toList());
      String why = "Weir cannot check the format '" + format + "'. ";
      cannotRun(format, "format", why + Names.suggest(format.text(), known));
    }
  }

  private void length(String least, String most) {
    Map<String, Object> args = new HashMap<>();
    type.option(least).ifPresent(min -> args.put("min", min.count()));
    type.option(most).ifPresent(max -> args.put("max", max.count()));
    type.option(least).or(() -> type.option(most)).ifPresent(place -> add(place, "length", args));
  }

  private void number() {
    range(bound -> bound.withValue(bound.number()));
    type.option("multipleOf").ifPresent(this::multipleOf);
    type.option("format")
        .ifPresent(
            format -> width(format, format.oneOf("format", NUMBER_FORMATS), property.path()));
  }

  /** Checks the range of a number format such as i8 or f32. Any double is an f64. */
  private void width(Node place, String format, String path) {
    Double greatest = GREATEST_FLOATS.get(format);
    if (greatest != null) {
      builder.add(place, OdcsChecks.fitsFloat(format, greatest), path);
    } else if (!format.equals("f64")) {
      BigInteger size = BigInteger.ONE.shiftLeft(Integer.parseInt(format.substring(1)));
      BigInteger min = format.startsWith("u") ? BigInteger.ZERO : size.shiftRight(1).negate();
      BigInteger max = min.add(size).subtract(BigInteger.ONE);
      builder.add(place, "between", Map.of("column", path, "min", min, "max", max));
    }
  }

  private void vector() {
    Node dimensions = property.node().require("logicalTypeOptions").require("dimensions");
    if (dimensions.count() == 0) {
      throw dimensions.expected("a number above 0");
    }
    add(dimensions, "length", Map.of("min", dimensions.count(), "max", dimensions.count()));
    String elements = property.path() + ColumnPath.EACH;

    Node given = type.option("elementType").orElse(dimensions.withValue("float32"));
    String format =
        requireNonNull(ELEMENT_FORMATS.get(given.oneOf("elementType", ELEMENT_FORMATS.keySet())));
    boolean isWhole = format.matches("[iu].*");
    builder.add(dimensions, builder.type("not_null"), elements);
    width(given, format, elements);
    if (isWhole) {
      builder.add(given, OdcsChecks.multipleOf(given.withValue(1)), elements);
    }
    Node normalized = type.option("normalized").filter(Node::bool).orElse(null);
    if (normalized != null && isWhole) {
      cannotRun(
          normalized, "normalized", "Weir cannot tell whether quantized vectors were normalized");
    } else if (normalized != null) {
      builder.add(normalized, OdcsChecks.normalized(normalized), property.path());
    }
  }

  private void multipleOf(Node step) {
    if (step.number().signum() <= 0) {
      throw step.expected("a number above 0");
    }
    builder.add(step, OdcsChecks.multipleOf(step.withValue(step.number())), property.path());
  }

  /** In 3.0 an exclusive bound is a flag on the plain one; in 3.1 it is a value of its own. */
  private void range(UnaryOperator<Node> bound) {
    Map<String, Object> args = new HashMap<>();
    for (String side : List.of("Max", "Min")) {
      String ours = side.equals("Min") ? "min" : "max";
      Optional<Node> plain = type.option(ours + "imum");
      Optional<Node> exclusive = type.option("exclusive" + side + "imum");
      Optional<Node> flag = exclusive.filter(node -> node.kind() == Node.Kind.BOOLEAN);
      if (flag.map(Node::bool).orElse(false) && plain.isEmpty()) {
        throw flag.get().error("this needs '" + ours + "imum' beside it.");
      }
      plain.ifPresent(value -> args.put(ours, bound.apply(value)));
      flag.filter(Node::bool).ifPresent(strict -> args.put("strict_" + ours, strict));
      if (exclusive.isPresent() && flag.isEmpty()) {
        Node value = exclusive.get();
        add(value, "between", Map.of(ours, bound.apply(value), "strict_" + ours, true));
      }
    }
    type.option("minimum")
        .or(() -> type.option("maximum"))
        .ifPresent(place -> add(place, "between", args));
  }

  /** Returns a bound in the form of the column's values: with an offset, or in local time. */
  private Node moment(Node bound) {
    OffsetDateTime time =
        (OffsetDateTime)
            Literals.as(bound, Type.TIMESTAMPTZ)
                .orElseThrow(() -> bound.expected("an ISO 8601 date or time, such as 2026-01-31"));
    boolean hasOffset = bound.text().matches(".*:.*" + OFFSET);
    if (hasOffset == type.declared().equals(Optional.of(Type.TIMESTAMPTZ))
        || type.option("defaultTimezone").isEmpty()) {
      return bound;
    }
    return bound.withValue(
        hasOffset
            ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.atZoneSameInstant(type.zone()))
            : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZoneSimilarLocal(type.zone())));
  }

  /** Weir has no type for a time of day, but text in this one spelling sorts as its times do. */
  private void timeOfDay() {
    String format = type.option("format").map(Node::text).orElse("HH:mm:ss");
    if (!format.matches("HH:mm:ss(?:\\.S+)?")
        || type.option("timezone").map(Node::bool).orElse(false)) {
      cannotRun(property.node(), "time", "Weir checks times of day only as HH:mm:ss, with no zone");
      return;
    }
    matchesWhole(property.node(), SECONDS);
    range(
        bound -> {
          if (!bound.text().matches(SECONDS)) {
            throw bound.expected("a time such as 08:30:00");
          }
          return bound;
        });
  }

  private void array() {
    length("minItems", "maxItems");
    type.option("uniqueItems")
        .filter(Node::bool)
        .ifPresent(place -> builder.add(place, OdcsChecks.uniqueItems(place), property.path()));
  }

  private void object() {
    for (Node name : type.option("required").map(Node::items).orElse(List.of())) {
      String path =
          SchemaElement.find(property.properties(), name.text())
              .map(SchemaElement::path)
              .orElse(property.path() + "." + name.text());
      PropertyReader.required(builder, name, path, property.path());
    }
    for (String option : List.of("minProperties", "maxProperties")) {
      type.option(option)
          .ifPresent(place -> cannotRun(place, option, "Weir cannot check " + option));
    }
  }
}
