package dev.weir.core.sql;

import java.util.List;
import java.util.Optional;

/** Lists columns in their order. */
public record Schema(List<Field> fields) {
  public static final Schema NONE = new Schema(List.of());

  public Schema {
    fields = List.copyOf(fields);
  }

  public static Schema of(Field... fields) {
    return new Schema(List.of(fields));
  }

  public boolean has(String name) {
    return find(name).isPresent();
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  public Optional<Field> find(String name) {
    for (Field field : fields) {
      if (field.name().equals(name)) {
        return Optional.of(field);
      }
    }
    return Optional.empty();
  }

  public Schema with(Field... more) {
    return new Schema(Sql.concat(fields, List.of(more)));
  }
}
