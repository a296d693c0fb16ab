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
