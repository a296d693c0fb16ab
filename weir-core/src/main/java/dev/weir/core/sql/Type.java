package dev.weir.core.sql;

import dev.weir.core.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Describes a column's type, which is the same on every engine.
 *
 * @param members a struct's fields, a list's one element, or a map's key and value
 * @param foreignName the engine's name for a type of kind {@link Kind#FOREIGN}, otherwise empty
 */
public record Type(Kind kind, int precision, int scale, List<Field> members, String foreignName) {
  /** The last three kinds occur in sources only; no table stores them. */
  public enum Kind {
    TEXT,
    BOOLEAN,
    INT,
    BIGINT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    LIST,
    STRUCT,
    FLOAT,
    TIMESTAMP_NS,
    FOREIGN
  }

  /** A type in a contract starts with one of these names. */
  public static final List<String> NAMES =
      EnumSet.range(Kind.TEXT, Kind.STRUCT).stream().map(Names::of).toList();

  public static final int MAX_PRECISION = 38;

  /** A decimal of so many digits fits in a long, which engines handle much faster. */
  public static final int SHORT_PRECISION = 18;

  public static final String ELEMENT = "element";

  public static final Type TEXT = of(Kind.TEXT);
  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type INT = of(Kind.INT);
  public static final Type BIGINT = of(Kind.BIGINT);
  public static final Type DOUBLE = of(Kind.DOUBLE);
  public static final Type DATE = of(Kind.DATE);
  public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
  public static final Type TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);

  public static Type of(Kind kind) {
    return new Type(kind, 0, 0, List.of(), "");
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale, List.of(), "");
  }

  public static Type list(Type element) {
    return new Type(Kind.LIST, 0, 0, List.of(new Field(ELEMENT, element)), "");
  }

  public static Type struct(List<Field> fields) {
    return new Type(Kind.STRUCT, 0, 0, List.copyOf(fields), "");
  }

  public static Type foreign(String name) {
    return new Type(Kind.FOREIGN, 0, 0, List.of(), name);
  }

  /** No table stores a map, so it is foreign; but checks can reach its entries. */
  public static Type map(String name, Type key, Type value) {
    return new Type(
        Kind.FOREIGN, 0, 0, List.of(new Field("key", key), new Field("value", value)), name);
  }

  public boolean isMap() {
    return kind == Kind.FOREIGN && !members.isEmpty();
  }

  public boolean isText() {
    return kind == Kind.TEXT;
  }

  public boolean isInteger() {
    return kind == Kind.INT || kind == Kind.BIGINT;
  }

  public boolean isExact() {
    return isInteger() || kind == Kind.DECIMAL;
  }

  public boolean isFloating() {
    return kind == Kind.DOUBLE || kind == Kind.FLOAT;
  }

  public boolean isNumber() {
    return isExact() || isFloating();
  }

  public boolean isTime() {
    return kind == Kind.DATE
        || kind == Kind.TIMESTAMP
        || kind == Kind.TIMESTAMPTZ
        || kind == Kind.TIMESTAMP_NS;
  }

  public boolean isNested() {
    return kind == Kind.LIST || kind == Kind.STRUCT;
  }

  /** Returns the type of a list's elements. */
  public Type element() {
    return members.get(0).type();
  }

  /** Returns the greatest value of an exact number. */
  public Optional<BigDecimal> greatest() {
    return switch (kind) {
      case INT -> Optional.of(BigDecimal.valueOf(Integer.MAX_VALUE));
      case BIGINT -> Optional.of(BigDecimal.valueOf(Long.MAX_VALUE));
      case DECIMAL ->
          Optional.of(BigDecimal.TEN.pow(precision).subtract(BigDecimal.ONE).movePointLeft(scale));
      default -> Optional.empty();
    };
  }

  /** Returns how many digits an exact number has before its point, and 0 for any other type. */
  public int wholeDigits() {
    return greatest().map(most -> most.precision() - most.scale()).orElse(0);
  }

  /** Returns the least value of an exact number. */
  public Optional<BigDecimal> least() {
    return greatest().map(most -> isInteger() ? most.add(BigDecimal.ONE).negate() : most.negate());
  }

  /** Tells whether a table's files of this type can be read, unchanged, as the other. */
  public boolean widensTo(Type other) {
    return equals(other)
        || (kind == Kind.INT && other.kind == Kind.BIGINT)
        || (kind == Kind.DECIMAL
            && other.kind == kind
            && scale == other.scale
            && precision <= other.precision);
  }

  /** Returns the type that a table keeps these values in, if there is one. */
  public Optional<Type> stored() {
    List<Field> storedMembers = new ArrayList<>();
    for (Field member : members) {
      member.type().stored().ifPresent(type -> storedMembers.add(new Field(member.name(), type)));
    }
    if (kind == Kind.FOREIGN || storedMembers.size() < members.size()) {
      return Optional.empty();
    }
    Kind storedKind =
        kind == Kind.FLOAT ? Kind.DOUBLE : kind == Kind.TIMESTAMP_NS ? Kind.TIMESTAMP : kind;
    return Optional.of(new Type(storedKind, precision, scale, List.copyOf(storedMembers), ""));
  }

  /** Returns the same lists and structs, with text for every value in them. */
  public Type ofTexts() {
    List<Field> texts =
        members.stream().map(member -> new Field(member.name(), member.type().ofTexts())).toList();
    return isNested() ? new Type(kind, 0, 0, texts, "") : TEXT;
  }

  /** Returns the types of the values in its lists and structs, or else itself. */
  public List<Type> leaves() {
    return !isNested()
        ? List.of(this)
        : members.stream().flatMap(member -> member.type().leaves().stream()).toList();
  }

  /** Spells the type as a contract does. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "decimal(" + precision + "," + scale + ")";
      case LIST -> "list<" + element() + ">";
      case STRUCT ->
          members.stream()
              .map(field -> field.name() + " " + field.type())
              .collect(Collectors.joining(", ", "struct<", ">"));
      case FOREIGN -> foreignName.toLowerCase(Locale.ROOT);
      default -> Names.of(kind);
    };
  }
}
