package dev.weir.jdbc.file;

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
public record SnapshotColumn(String name, Type type, boolean isEnforced) {
  public Type scalar() {
    return type.isNested() ? type.element() : type;
  }

  /** Returns whether an unchanged value keeps its spelling if this column becomes the other. */
  boolean isSpelledAs(SnapshotColumn other) {
    return name.equals(other.name)
        && (!isEnforced
            || !other.isEnforced
            || type.widensTo(other.type)
            || other.type.widensTo(type));
  }

  Map<String, Object> toJson() {
    Map<String, Object> json = new TreeMap<>(Map.of("name", name, "enforced", isEnforced));
    json.putAll(Map.of("kind", Names.of(scalar().kind()), "list", type.isNested()));
    json.putAll(Map.of("precision", scalar().precision(), "scale", scalar().scale()));
    return json;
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
