package dev.weir.interop.odcs;

import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TimePattern;
import dev.weir.core.sql.Type;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out a property's type from its logical type, physical type and options together. */
final class PropertyType {
  /** Each logical type has the physical types that imply it, and the options that it allows. */
  enum Logical {
    STRING(
        "string|text|uuid|n?(?:var|bp)?char2?|character(?: varying)?",
        List.of("minLength", "maxLength", "pattern", "format")),
    INTEGER(
        "(?:tiny|small|big)?int(?:eger|[248]|32|64)?|long|(?:big)?serial", ranged("multipleOf")),
    NUMBER(
        "decimal|numeric|number|real|float(?:[48]|32|64)?|double(?: precision)?",
        ranged("multipleOf")),
    BOOLEAN("bool(?:ean)?", List.of()),
    DATE("date", ranged()),
    TIMESTAMP("timestamp.*|datetime.*", ranged("timezone", "defaultTimezone")),
    TIME("time", ranged("timezone", "defaultTimezone")),
    ARRAY("array|list", List.of("minItems", "maxItems", "uniqueItems")),
    OBJECT("struct|record", List.of("minProperties", "maxProperties", "required")),
    MAP("(?!)", List.of()),
    VECTOR(
        "(?!)",
        List.of(
            "dimensions",
            "elementType",
            "normalized",
            "distanceMetric",
            "embeddingModel",
            "embeddingModelVersion"));

    private final String physical;

    @SuppressWarnings("ImmutableEnumChecker") // Each list is unmodifiable.
    private final List<String> options;

    Logical(String physical, List<String> options) {
      this.physical = physical;
      this.options = options;
    }

    private static List<String> ranged(String... more) {
      return Sql.concat(
          List.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "format"),
          List.of(more));
    }
  }

  private static final Pattern SIZES =
      Pattern.compile("[(\\[] *([0-9]{1,10}) *(?:, *([0-9]{1,2}) *)?[)\\]]");

  private final SchemaElement property;
  private final String physical;
  private final Optional<Logical> logical;
  private final boolean datesMayHaveTimes;

  /** Version 3.0 has {@code date} for timestamps and times of day too. */
  PropertyType(SchemaElement property, boolean isVersion30) {
    this.property = property;
    this.physical = property.node().text("physicalType", "").toLowerCase(Locale.ROOT);
    Optional<Logical> implied = Stream.of(Logical.values()).filter(this::isPhysically).findFirst();
    Optional<Logical> stated =
        property.node().get("logicalType").map(node -> node.oneOf("logicalType", Logical.class));
    boolean isRefined =
        (stated.equals(Optional.of(Logical.DATE))
                && (isPhysically(Logical.TIMESTAMP) || isPhysically(Logical.TIME)))
            || (stated.equals(Optional.of(Logical.NUMBER)) && isPhysically(Logical.INTEGER));
    this.logical = isRefined || stated.isEmpty() ? implied : stated;
    this.datesMayHaveTimes = isVersion30 && !isPhysically(Logical.DATE);
    Node options = property.node().get("logicalTypeOptions").orElse(null);
    if (options != null) {
      Logical type =
          logical.orElseThrow(() -> options.error("options need a 'logicalType' beside them."));
      options.allowing(type.options);
    }
  }

  private boolean isPhysically(Logical type) {
    return physical.replaceFirst(" *[(\\[<].*", "").matches(type.physical);
  }

  Optional<Logical> logical() {
    return logical;
  }

  Optional<Node> option(String name) {
    return property.node().get("logicalTypeOptions").flatMap(options -> options.get(name));
  }

  /** Returns the n of {@code varchar(n)}. */
  Optional<Long> maxLength() {
    Matcher sizes = SIZES.matcher(physical);
    return isPhysically(Logical.STRING) && sizes.find()
        ? Optional.of(Long.parseLong(sizes.group(1)))
        : Optional.empty();
  }

  /** Returns a Weir type, if one is sure to hold every value that the property allows. */
  Optional<Type> declared() {
    return logical.flatMap(
        type ->
            switch (type) {
              case STRING, TIME -> Optional.of(Type.TEXT);
              case BOOLEAN -> Optional.of(Type.BOOLEAN);
              case INTEGER -> decimal().or(() -> Optional.of(integer()));
              case NUMBER -> decimal().or(this::floating);
              case DATE, TIMESTAMP -> moment(type);
              case VECTOR -> Optional.of(Type.list(Type.DOUBLE));
              case ARRAY, OBJECT, MAP -> Optional.empty();
            });
  }

  private Type integer() {
    return option("format").filter(format -> format.text().matches("u64|[iu]128")).isPresent()
        ? Type.decimal(Type.MAX_PRECISION, 0)
        : Type.BIGINT;
  }

  private Optional<Type> floating() {
    return Optional.of(Type.DOUBLE).filter(type -> physical.matches("(?:real|float|double).*"));
  }

  private Optional<Type> decimal() {
    Matcher sizes = SIZES.matcher(physical);
    if (!physical.matches("(?:decimal|num).*") || !sizes.find()) {
      return Optional.empty();
    }
    long precision = Long.parseLong(sizes.group(1));
    int scale = sizes.group(2) == null ? 0 : Integer.parseInt(sizes.group(2));
    return precision > Type.MAX_PRECISION || (scale > 0 && logical.get() == Logical.INTEGER)
        ? Optional.empty()
        : Optional.of(Type.decimal((int) precision, scale));
  }

  private Optional<Type> moment(Logical type) {
    Optional<TimePattern> pattern = timeFormat().map(PropertyType::pattern);
    Optional<Boolean> isZoned =
        pattern
            .map(given -> given.has(TimePattern.Unit.OFFSET))
            .or(() -> option("timezone").map(Node::bool))
            .or(() -> Optional.of(false).filter(unused -> !zone().equals(ZoneOffset.UTC)));
    boolean hasTime =
        type == Logical.TIMESTAMP
            || pattern
                .map(given -> given.has(TimePattern.Unit.HOUR, TimePattern.Unit.HALF_DAY_HOUR))
                .orElse(datesMayHaveTimes);
    return hasTime
        ? isZoned.map(zoned -> zoned ? Type.TIMESTAMPTZ : Type.TIMESTAMP)
        : Optional.of(Type.DATE);
  }

  /** The standard's own examples write {@code YYYY-MM-DD}, and leave the T unquoted. */
  Optional<Node> timeFormat() {
    return option("format")
        .filter(format -> logical.get() == Logical.DATE || logical.get() == Logical.TIMESTAMP)
        .map(format -> format.withValue(javaPattern(format.text())));
  }

  private static String javaPattern(String format) {
    return format.replace("YYYY", "yyyy").replace("DD", "dd").replace("dTH", "d'T'H");
  }

  private static TimePattern pattern(Node format) {
    try {
      return TimePattern.of(format.text());
    } catch (IllegalArgumentException e) {
      throw format.error("cannot use this format: " + e.getMessage() + ".");
    }
  }

  /** Returns the zone of times that have no offset. */
  ZoneId zone() {
    Optional<Node> name = option("defaultTimezone");
    try {
      return name.map(zone -> ZoneId.of(zone.text()).normalized()).orElse(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw name.orElseThrow().expected("a time zone such as Europe/Oslo");
    }
  }
}
