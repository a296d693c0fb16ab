package dev.weir.core.check;

import dev.weir.core.result.SensitiveValueFilter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Looks up the other tables that checks and products may read. */
public interface Tables {
  Tables NONE = of(Map.of());

  Set<String> names();

  /** Returns the rows of a table, unless nothing is known of it yet, not even its columns. */
  Optional<Dataset> find(String name);

  static Tables of(Map<String, Dataset> tables) {
    return lazy(tables.keySet(), name -> Optional.ofNullable(tables.get(name)));
  }

  /** Returns tables that are each looked up once, when first needed. */
  static Tables lazy(Set<String> names, Function<String, Optional<Dataset>> finder) {
    Map<String, Optional<Dataset>> found = new HashMap<>();
    return new Tables() {
      @Override
      public Set<String> names() {
        return names;
      }

      @Override
      public Optional<Dataset> find(String name) {
        // Finding a product finds its inputs, which computeIfAbsent would not allow.
        Optional<Dataset> table = found.containsKey(name) ? found.get(name) : finder.apply(name);
        found.put(name, table);
        return table;
      }
    };
  }

  /** Returns a filter for the hidden columns of these tables. */
  default SensitiveValueFilter filter() {
    return column -> find(column.table()).flatMap(table -> table.whyHidden(column));
  }

  /** Adds other tables, which take the place of any with the same name. */
  default Tables with(Tables others) {
    Set<String> names = new TreeSet<>(names());
    names.addAll(others.names());
    return lazy(names, name -> others.names().contains(name) ? others.find(name) : find(name));
  }
}
