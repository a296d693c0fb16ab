package dev.weir.jdbc;

import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A column of a snapshot file, whose values are text there. A list is JSON, of strings.
 *
 * @param isEnforced whether a value that casts to the type is sure to lose nothing by it
 */
record SnapshotColumn(String name, Type type, boolean isEnforced) {
  /** Of a number whose digits the database does not limit to what a decimal holds. */
  static final Type OPEN_DECIMAL = Type.decimal(0, 0);

  /** Room for later snapshots, since a table's scale cannot change in place. */
  static final int LEAST_OPEN_SCALE = 9;

  static Type decimal(int precision, int scale) {
    return precision > 0 && precision <= Type.MAX_PRECISION && scale >= 0 && scale <= precision
        ? Type.decimal(precision, scale)
        : OPEN_DECIMAL;
  }

  /** The type for an open decimal's values, given their most digits before and after the point. */
  static Type holding(long whole, long fraction) {
    long scale = Math.max(fraction, Math.min(LEAST_OPEN_SCALE, Type.MAX_PRECISION - whole));
    return whole + scale > Type.MAX_PRECISION
        ? Type.TEXT
        : Type.decimal(Type.MAX_PRECISION, (int) scale);
  }

  Type scalar() {
    return type.isNested() ? type.element() : type;
  }

  /** Whether an unchanged value is still spelled the same, if the column has become the other. */
  boolean isSpelledAs(SnapshotColumn other) {
    return name.equals(other.name)
        && (!isEnforced
            || !other.isEnforced
            || type.widensTo(other.type)
            || other.type.widensTo(type));
  }

  Map<String, Object> toJson() {
    return new TreeMap<>(
        Map.of(
            "name",
            name,
            "kind",
            Names.of(scalar().kind()),
            "precision",
            scalar().precision(),
            "scale",
            scalar().scale(),
            "list",
            type.isNested(),
            "enforced",
            isEnforced));
  }

  static SnapshotColumn read(Node json) {
    Type scalar =
        new Type(
            json.require("kind").oneOf("kind", Type.Kind.class),
            (int) json.require("precision").count(),
            (int) json.require("scale").count(),
            List.of(),
            "");
    return new SnapshotColumn(
        json.require("name").text(),
        json.require("list").bool() ? Type.list(scalar) : scalar,
        json.require("enforced").bool());
  }
}
