package dev.weir.core.check;

import dev.weir.core.result.SensitiveValueFilter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** The other tables that checks and products may read. */
public interface Tables {
  Tables NONE = of(Map.of());

  Set<String> names();

  /**
   * The rows of one of {@link #names}; empty if nothing is known of it yet, not even its columns.
   */
  Optional<Dataset> find(String name);

  static Tables of(Map<String, Dataset> tables) {
    return lazy(tables.keySet(), name -> Optional.ofNullable(tables.get(name)));
  }

  /** Tables that are each looked up once, when first needed. */
  static Tables lazy(Set<String> names, Function<String, Optional<Dataset>> finder) {
    Map<String, Optional<Dataset>> found = new HashMap<>();
    return new Tables() {
      @Override
      public Set<String> names() {
        return names;
      }

      @Override
      public Optional<Dataset> find(String name) {
        // Not computeIfAbsent: finding a product finds its inputs.
        Optional<Dataset> table = found.containsKey(name) ? found.get(name) : finder.apply(name);
        found.put(name, table);
        return table;
      }
    };
  }

  /** Hides what these tables call hidden. */
  default SensitiveValueFilter filter() {
    return column -> find(column.table()).flatMap(table -> table.whyHidden(column));
  }

  /** These tables, and others that take the place of any with the same name. */
  default Tables with(Tables others) {
    Set<String> names = new TreeSet<>(names());
    names.addAll(others.names());
    return lazy(names, name -> others.names().contains(name) ? others.find(name) : find(name));
  }
}
