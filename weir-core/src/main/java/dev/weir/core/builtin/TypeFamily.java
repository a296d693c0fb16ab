package dev.weir.core.builtin;

import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Type;
import java.util.Locale;

/** Groups the names that engines and libraries have for the same kind of value. */
enum TypeFamily {
  INTEGER(
      "u?(?:tiny|small|medium|big|byte|short|long)?int(?:eger)?[0-9]*|long|short|byte|(?:big|small)?serial|hugeint|int(?:eger)?_"),
  FLOATING("float[0-9_]*|double(?:_?precision)?|real"),
  DECIMAL("(?:big)?(?:decimal|numeric)|number|fixed|money"),
  TEXT(
      "text|str_?|string|n?(?:var)?char[0-9]*|character(?:varying)?|unicode|object_?|o|clob|ntext|fixedstring|categor(?:y|ical)"),
  BOOLEAN("bool(?:ean)?_?|bit"),
  DATE("date(?:32)?"),
  TIMESTAMP("timestamp.*|(?:small)?datetime.*|m8"),
  LIST("list|array"),
  STRUCT("struct|record|dict|row"),
  OTHER(
      "uuid|time|interval|timedelta[0-9]*|blob|binary|varbinary|bytes|bytea|image|map|jsonb?|variant|enum|none|null");

  private final String names;

  TypeFamily(String names) {
    this.names = names;
  }

  static Node verified(Node name) {
    var unused = of(name);
    return name;
  }

  /** Tells whether a column of a type has the type that a user names. */
  static boolean includes(Node name, Type type, boolean isInferred) {
    // From text, pandas reads fractions as floats and leaves dates as strings.
    return switch (of(name)) {
      case INTEGER -> type.isInteger();
      case FLOATING -> type.isFloating() || (isInferred && type.kind() == Type.Kind.DECIMAL);
      case DECIMAL ->
          type.kind() == Type.Kind.DECIMAL || (type.isNumber() && bare(name).equals("number"));
      case TEXT -> type.isText() || (isInferred && type.isTime());
      case BOOLEAN -> type.equals(Type.BOOLEAN);
      case DATE -> type.equals(Type.DATE);
      case TIMESTAMP -> type.isTime() && !type.equals(Type.DATE);
      case LIST -> type.kind() == Type.Kind.LIST;
      case STRUCT -> type.kind() == Type.Kind.STRUCT;
      case OTHER ->
          type.kind() == Type.Kind.FOREIGN
              && type.toString()
                  .replaceFirst("\\(.*", "")
                  .equals(bare(name).replaceFirst("^(?:(?:var)?binary|byte[sa])$", "blob"));
    };
  }

  private static TypeFamily of(Node name) {
    for (TypeFamily family : values()) {
      if (bare(name).matches(family.names)) {
        return family;
      }
    }
    throw name.error("unknown type '" + name + "'. " + Names.suggest(name.text(), Type.NAMES));
  }

  /** Strips sizes, spaces, NumPy's wrapping and byte order, and Spark's and pandas' endings. */
  private static String bare(Node name) {
    return name.text()
        .toLowerCase(Locale.ROOT)
        .replaceFirst("^dtype\\('(.*)'\\)$", "$1")
        .replaceFirst("^<(?=m8)", "")
        .replaceAll("[(<\\[].*|\\s", "")
        .replaceFirst("(?<=[0-9]|string|boolean|categorical|tz)dtype$|type$", "");
  }
}
