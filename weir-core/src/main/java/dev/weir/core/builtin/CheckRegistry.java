package dev.weir.core.builtin;

import dev.weir.core.WeirException;
import dev.weir.core.catalog.CheckProvider;
import dev.weir.core.check.CheckType;
import dev.weir.core.sql.Sql;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Lists every kind of check by name: the built-in ones, and those from users' jars. */
public final class CheckRegistry {
  private static final List<CheckType> BUILT_IN =
      Sql.concat(
          ValueChecks.ALL,
          TextChecks.ALL,
          FormatChecks.ALL,
          RowChecks.ALL,
          KeyChecks.ALL,
          SequenceChecks.ALL,
          OutlierChecks.ALL,
          MeasureChecks.ALL,
          DistributionChecks.ALL,
          List.of(KlDivergenceCheck.TYPE),
          TableChecks.ALL,
          HistoryChecks.ALL,
          CrossTableChecks.ALL,
          SqlChecks.ALL);

  private static @Nullable Map<String, CheckType> types;

  private CheckRegistry() {}

  /** Returns Weir's own checks alone, whatever is on the class path. */
  public static List<CheckType> builtIn() {
    return BUILT_IN;
  }

  /** Returns Weir's own checks and those of every {@link CheckProvider}. */
  public static synchronized Map<String, CheckType> types() {
    if (types == null) {
      Map<String, CheckType> all = new LinkedHashMap<>();
      BUILT_IN.forEach(type -> all.put(type.name(), type));
      for (CheckProvider provider : providers()) {
        for (CheckType type : provider.types()) {
          if (all.putIfAbsent(type.name(), type) != null) {
            String clash = " adds a check named '" + type.name() + "', and there is one already.";
            throw WeirException.invalid(provider.getClass().getName() + clash + " Rename it.");
          }
        }
      }
      types = Collections.unmodifiableMap(all);
    }
    return types;
  }

  private static List<CheckProvider> providers() {
    try {
      return ServiceLoader.load(CheckProvider.class, CheckProvider.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw WeirException.couldNotRun(
          "Cannot load the checks of a jar on the class path: "
              + e.getMessage()
              + ". Mend the jar, or take it out of WEIR_CLASSPATH.");
    }
  }
}
